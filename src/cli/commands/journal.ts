import { hasErrors } from "../../base/diagnostics.js";
import { unlessBroken } from "../../base/errors.js";
import { openWorkspace } from "../../config/workspace.js";
import { readJournal } from "../../disclosure/read-journal.js";
import { nativeUse, type SkillUse, skillUse } from "../../disclosure/skill-use.js";
import type { JournalEvent } from "../../disclosure/types.js";
import type { Handler } from "../command.js";
import { table } from "../table.js";
import type { Line } from "../terminal.js";

function eventLines(events: JournalEvent[]): Line[] {
  const rows = events.map((event) => [
    event.time,
    `${event.id}@${event.version}`,
    event.hash.slice(0, 12),
    event.surface,
    `${event.layer}${event.trusted ? "" : " (untrusted)"}, ${event.source}`,
  ]);
  return rows.length > 0 ? table(["TIME", "SKILL", "HASH", "SURFACE", "FROM"], rows) : ["No load is in the journal."];
}

function skillLines(skills: SkillUse[]): Line[] {
  return table(
    ["SKILL", "LOADS", "USE", "NOT SEEN ON"],
    skills.map(({ id, loads, use, unknownOn }) => [id, String(loads), use, unknownOn.join(", ")]),
  );
}

export const journal: Handler<{ limit?: number; bySkill?: boolean }> = async ({ workspace, flags }) => {
  const { events: all, diagnostics } = await readJournal(workspace);
  const events = flags.limit ? all.slice(-flags.limit) : all;
  const skills = flags.bySkill ? await skillUse(all, workspace) : undefined;
  // The journal is the operator's, so a project's broken settings must not keep them from it.
  const native = nativeUse(
    unlessBroken(() => openWorkspace(workspace)) ?? openWorkspace({ ...workspace, global: true }),
  );
  const notes = native.flatMap(({ host, reason }) => (reason ? `Native use on ${host} is unknown: ${reason}.` : []));
  return {
    json: { events, nativeUse: native, skills, diagnostics },
    text: [...(skills ? skillLines(skills) : eventLines(events)), ...(notes.length > 0 ? ["", ...notes] : [])],
    failed: hasErrors(diagnostics),
  };
};
