import { type Diagnostic, info } from "../../base/diagnostics.js";
import { count, nameSome, oneLine, shellWord } from "../../base/text.js";
import { describeOrigin, markUntrusted } from "../../disclosure/model-text.js";
import { openForListing, openLibrary } from "../../disclosure/open-library.js";
import type { SkillDetails } from "../../disclosure/types.js";
import { isReplacementNote, withoutReplacementNotes } from "../../library/shadows.js";
import type { Handler } from "../command.js";
import { paragraph } from "../paragraph.js";
import { table } from "../table.js";
import type { Line } from "../terminal.js";
import { type LibraryFlags, optionsOf, origin } from "./use.js";

const MOST_DISABLED_NAMED = 10;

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
  const library = await openForListing(optionsOf(invocation));
  const skills = await library.list();
  // Only now, since listing may have found a changed resource.
  const { diagnostics } = library;
  const disabled = (await library.listDisabled()).map(({ qualifiedId }) => qualifiedId);
  const footer =
    disabled.length > 0
      ? [oneLine(`Disabled: ${nameSome(disabled, MOST_DISABLED_NAMED)}. \`kitbag enable <id>\` turns one on.`)]
      : [];
  if (invocation.flags.full) {
    const details = await library.listInFull();
    return {
      json: { skills: details, disabled, diagnostics },
      text: [...details.flatMap((skill) => [...describeSkill(skill), ""]), ...footer],
    };
  }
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
