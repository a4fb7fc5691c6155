import { type Diagnostic, info } from "../../base/diagnostics.js";
import { count, nameSome, oneLine, shellWord, shorten } from "../../base/text.js";
import { describeOrigin, markUntrusted } from "../../disclosure/model-text.js";
import { type LibraryOptions, openForLoading, openLibrary } from "../../disclosure/open-library.js";
import type { SkillDetails } from "../../disclosure/types.js";
import type { SkillDigest } from "../../library/digest.js";
import { isReplacementNote, withoutReplacementNotes } from "../../library/shadows.js";
import type { Phase } from "../../skill/manifest.js";
import type { Handler, Invocation } from "../command.js";
import { paragraph } from "../paragraph.js";
import type { Line } from "../terminal.js";

const MOST_DISABLED_NAMED = 10;

type LibraryFlags = { builtInOnly?: boolean };

function optionsOf({ workspace, flags }: Invocation<LibraryFlags>): LibraryOptions {
  return { ...workspace, builtInOnly: flags.builtInOnly };
}

function origin(skill: SkillDigest): string {
  const marks = [
    !skill.trusted && "untrusted",
    !skill.implicitActivation && "hidden",
    skill.ejectedFrom && "ejected",
    skill.generated && "generated",
    skill.scriptCount > 0 && count(skill.scriptCount, "script"),
  ].filter(Boolean);
  const remote = skill.package ? `${skill.catalog ? "catalog" : "package"} ${skill.package.name}` : undefined;
  const place = remote ?? (skill.catalog ? `${skill.layer} catalog` : skill.layer);
  return marks.length > 0 ? `${place} (${marks.join(", ")})` : place;
}

function describeSkill(skill: SkillDetails): Line[] {
  const facts: [string, string | undefined | false][] = [
    ["Name", skill.name !== skill.id && skill.name],
    ["Other ids", skill.otherIds?.join(", ")],
    ["Description", skill.description],
    ["From", describeOrigin(skill)],
    [
      "Ejected from",
      skill.ejectedFrom &&
        `${skill.ejectedFrom.qualifiedId}, and ${skill.ejectedFrom.hash === skill.hash ? "not edited" : "edited"}`,
    ],
    [
      "Generated",
      skill.generated &&
        `from ${skill.generated.host} session ${skill.generated.session}, and ${skill.generated.hash === skill.hash ? "not edited" : "edited"}`,
    ],
    ["Disabled", skill.disabled && `until \`kitbag enable ${shellWord(skill.qualifiedId)}\``],
    ["Path", skill.path],
    ["Hash", skill.hash],
    ["Hidden", !skill.implicitActivation && "from the model; a person can still load it"],
    ["Triggers", skill.triggers.join(", ")],
    ["Phases", skill.phases.join(", ")],
    ["Requires", [...skill.requiredCapabilities, ...skill.requiredIntegrations].join(", ")],
    ["Can use", skill.optionalCapabilities.join(", ")],
    ["Writes", skill.externalWrites && "to external systems"],
    ["Depends on", skill.dependencies.join(", ")],
    ["Tools", skill.allowedTools.join(" ")],
    ["Licence", skill.license],
    ["Works with", skill.compatibility],
    ...skill.resources.map(({ path, kind, bytes }): [string, string] => [
      "Resource",
      `${path} (${kind}, ${count(bytes, "byte")})`,
    ]),
  ];
  return [
    [{ colour: "bold", text: `${skill.qualifiedId}@${skill.version}` }],
    ...facts.flatMap(([label, value]) => (value ? [paragraph(oneLine(value), { lead: label.padEnd(13) })] : [])),
    "",
    skill.trusted ? skill.instructions : markUntrusted(skill.instructions),
  ];
}

function withReplacementsCounted(diagnostics: Diagnostic[]): Diagnostic[] {
  const replaced = diagnostics.filter(isReplacementNote).length;
  if (replaced < 2) return diagnostics;
  const note = info("SKILL_SHADOWED", `${replaced} built-ins have given way to skills with the same ids`, {
    hint: "Nothing needs doing. `kitbag doctor` names them.",
  });
  return [...withoutReplacementNotes(diagnostics), note];
}

export const list: Handler<LibraryFlags & { full?: boolean }> = async (invocation) => {
  const library = await openLibrary(optionsOf(invocation));
  const { diagnostics } = library;
  const disabled = (await library.listDisabled()).map(({ qualifiedId }) => qualifiedId);
  const footer =
    disabled.length > 0
      ? [oneLine(`Disabled: ${nameSome(disabled, MOST_DISABLED_NAMED)}. \`kitbag enable <id>\` turns one on.`)]
      : [];
  if (invocation.flags.full) {
    const skills = await library.listInFull();
    return {
      json: { skills, disabled, diagnostics },
      text: [...skills.flatMap((skill) => [...describeSkill(skill), ""]), ...footer],
    };
  }
  const skills = await library.list();
  // Loaded here, since `match` and `load` share this file and print no table.
  const { table } = await import("../table.js");
  // The built-ins fill a screen, so the user's own go where a terminal leaves them in sight.
  const rows = [...skills]
    .sort((a, b) => Number(b.layer === "builtin") - Number(a.layer === "builtin"))
    .map((skill) => [skill.id, origin(skill), skill.description]);
  // Advice on length is for a skill's author, who gets it from `validate`.
  const printed = withReplacementsCounted(diagnostics.filter(({ code }) => code !== "INSTRUCTIONS_LONG"));
  return {
    json: { skills, disabled, diagnostics },
    text: [...table(["ID", "FROM", "DESCRIPTION"], rows, { prose: true }), ...footer],
    printed,
  };
};

export const show: Handler<LibraryFlags> = async (invocation) => {
  const shown = await (await openLibrary(optionsOf(invocation))).show(invocation.args[0] ?? "");
  return { json: shown, text: describeSkill(shown.skill) };
};

export const match: Handler<LibraryFlags & { phase?: Phase; limit?: number }> = async (invocation) => {
  const library = await openLibrary(optionsOf(invocation));
  const matches = await library.match(invocation.args.join(" "), invocation.flags);
  const lines = matches.flatMap((skill): Line[] => [
    [{ colour: "bold", text: oneLine(skill.id) }, `  ${skill.score.toFixed(2)}  ${origin(skill)}`],
    paragraph(shorten(skill.description, 400), { lead: "  " }),
    paragraph(oneLine(skill.reasons.join("; ")), { lead: "  ", colour: "dim" }),
  ]);
  const { complete } = library;
  const diagnostics = withoutReplacementNotes(library.diagnostics);
  const none = complete ? "No skill matches." : "Cannot tell whether a skill matches: part of the library is missing.";
  const saysWhatIsMissing = (code: string): boolean =>
    /^(PACKAGE|CATALOG|SETTING)_/.test(code) || (!complete && code === "REPOSITORY_UNTRUSTED");
  return {
    json: { matches, complete, diagnostics },
    text: matches.length > 0 ? lines : [none],
    // Any of them may be why nothing matched; beside matches, only a whole source or setting that is missing matters.
    printed: diagnostics.filter(({ code }) => matches.length === 0 || saysWhatIsMissing(code)),
  };
};

export const load: Handler<LibraryFlags & { host?: string }> = async (invocation) => {
  const loaded = await (await openForLoading(optionsOf(invocation))).load(invocation.args[0] ?? "", {
    host: invocation.flags.host,
    surface: "cli",
  });
  return { json: loaded, text: loaded.text };
};

export const read: Handler<LibraryFlags & { offset?: number }> = async (invocation) => {
  const [id = "", path = ""] = invocation.args;
  const page = await (await openForLoading(optionsOf(invocation))).read(id, path, invocation.flags);
  return { json: page, text: page.text };
};
