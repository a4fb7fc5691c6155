import { count, oneLine, shorten } from "../../base/text.js";
import { type LibraryOptions, openForLoading, openLibrary } from "../../disclosure/open-library.js";
import type { SkillDigest } from "../../library/digest.js";
import { withoutReplacementNotes } from "../../library/shadows.js";
import type { Phase } from "../../skill/manifest.js";
import type { Handler, Invocation } from "../command.js";
import { paragraph } from "../paragraph.js";
import type { Line } from "../terminal.js";

export type LibraryFlags = { builtInOnly?: boolean };

export function optionsOf({ workspace, flags }: Invocation<LibraryFlags>): LibraryOptions {
  return { ...workspace, builtInOnly: flags.builtInOnly };
}

export function origin(skill: SkillDigest): string {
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
