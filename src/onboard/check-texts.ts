// A new text is read and audited by the very code that would meet it once it is saved.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { auditFiles } from "../audit/audit-files.js";
import { indexIds } from "../audit/known-ids.js";
import { UserError } from "../base/errors.js";
import type { Limits } from "../config/settings.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { newEntry } from "../skill/entry.js";
import { readSkillFile } from "../skill/skill-file.js";

function staged(scratch: string, name: string, text: string): string {
  mkdirSync(scratch, { recursive: true });
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

/** Throws if the text would be refused as a skill: longer names can take it over a limit. */
export function checkReadable(scratch: string, id: string, text: string, limits: Limits): void {
  const file = staged(scratch, SKILL_FILE, text);
  readSkillFile({ ...newEntry("bundle", { path: scratch, relativePath: id, file }), name: id }, limits);
}

/** A rewritten line has a new fingerprint, so findings are compared by rule, severity and line. */
export async function refuseNewFindings(scratch: string, name: string, before: string, after: string): Promise<void> {
  const audit = (text: string): ReturnType<typeof auditFiles> =>
    auditFiles(
      [{ path: staged(scratch, name.endsWith(`/${SKILL_FILE}`) ? SKILL_FILE : "reference.md", text) }],
      indexIds([]),
    );
  const known = await audit(before);
  const fresh = (await audit(after)).find(
    ({ rule, severity, line }) =>
      !known.some((old) => old.rule === rule && old.severity === severity && old.line === line),
  );
  if (!fresh) return;
  const message = `The model's text for line ${fresh.line} of ${name} fails the audit (${fresh.rule}): ${fresh.reason}`;
  throw new UserError("AGENT_REPLY_INVALID", message, { hint: "Try again, or choose another model." });
}
