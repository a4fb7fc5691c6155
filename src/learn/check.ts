// What `validate` and `audit` would say of a skill that is not on disk yet.
import { basename, dirname } from "node:path";
import { auditFile } from "../audit/audit-files.js";
import { indexIds } from "../audit/known-ids.js";
import type { AuditFinding } from "../audit/types.js";
import { knownIdOf } from "../authoring/audit-targets.js";
import { brokenLinks } from "../authoring/link-check.js";
import { specProblems } from "../authoring/spec-check.js";
import type { Diagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { count, printable } from "../base/text.js";
import { STRICT_LIMITS } from "../config/settings.js";
import { unusable } from "../launch/agent-retry.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { parseDocument } from "../skill/front-matter.js";
import { EXAMPLES_FILE } from "../skill/manifest.js";
import { manifestFromMarkdown } from "../skill/markdown-skill.js";
import { INLINE_COMMAND } from "../skill/read-skill.js";
import type { Job } from "./job.js";
import type { ProposedFile } from "./types.js";

/** An edit may grow a skill by this much, and a new one may be this large. */
const MOST_NEW_BYTES = STRICT_LIMITS["limits.instructionBytes"];

function faultsOf(id: string, path: string, text: string, resources: string[]): Diagnostic[] {
  const document = parseDocument(text, "typed");
  const links = brokenLinks(document, dirname(path), resources).filter(({ severity }) => severity === "error");
  return [...specProblems(id, text, document), ...links];
}

/** Throws for a fault that the file does not have already. `existing` is the skill that it is an edit of. */
export function refuseInvalid(id: string, { path, text, before }: ProposedFile, existing?: LibrarySkill): void {
  const { instructions, contextBudgetBytes } = manifestFromMarkdown(id, parseDocument(text)).manifest;
  const bytes = Buffer.byteLength(instructions);
  const most = Math.min((existing?.instructionBytes ?? 0) + MOST_NEW_BYTES, contextBudgetBytes ?? Infinity);
  if (bytes > most) throw unusable(`The body has ${count(bytes, "byte")}, over the limit of ${count(most, "byte")}`);

  const resources = existing?.resources.map((resource) => resource.path) ?? [];
  const known = before === undefined ? [] : faultsOf(id, path, before, resources).map(({ message }) => message);
  const fault = faultsOf(id, path, text, resources).find(({ message }) => !known.includes(message));
  if (fault) throw unusable(fault.message);

  const commands: string[] = before?.match(INLINE_COMMAND) ?? [];
  if (text.match(INLINE_COMMAND)?.some((command) => !commands.includes(command)))
    throw unusable("It has a command that a host would run on loading the skill: an exclamation mark beside backticks");
}

/** The findings that the proposal adds. Throws if one is high, or if there is text that the user could not see. */
export function auditProposal(
  { library, folder }: Job,
  id: string,
  files: ProposedFile[],
  isNew: boolean,
): AuditFinding[] {
  const ids = indexIds(library.all.map(knownIdOf));
  const findingsIn = (path: string, text: string): AuditFinding[] => {
    const file = { path, text, pathInBundle: basename(path) };
    if (file.pathInBundle === EXAMPLES_FILE) return auditFile({ ...file, role: "document" }, ids);
    const skill = isNew ? { id, declaredName: id, source: folder, standing: 0 } : undefined;
    return auditFile({ ...file, role: "instructions", document: parseDocument(text), skill }, ids);
  };
  const findings = files.flatMap(({ path, text, before }) => {
    const known = before === undefined ? [] : findingsIn(path, before).map(({ fingerprint }) => fingerprint);
    return findingsIn(path, text).filter(({ fingerprint }) => !known.includes(fingerprint));
  });

  const high = findings.find(({ severity }) => severity === "high");
  const hides = files.some(({ text, before = "" }) =>
    text.split(/\r?\n/).some((line) => printable(line) !== line && !before.includes(line)),
  );
  if (!high && !hides) return findings;
  const why = high ? `${high.reason} (${high.rule})` : "It holds control characters";
  throw new UserError("LEARN_UNSAFE", `The skill that the model wrote fails the audit, and was not saved. ${why}`, {
    hint: "Something that the agent read in that conversation may have put it there. To write it yourself, use `kitbag new`.",
  });
}
