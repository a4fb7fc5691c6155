import { hasErrors } from "../../base/diagnostics.js";
import { count } from "../../base/text.js";
import { readJournal } from "../../disclosure/read-journal.js";
import type { JournalEvent } from "../../disclosure/types.js";
import type { SkillUse } from "../../disclosure/use-types.js";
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
  // Nobody chose the built-ins, and their rows would bury the others.
  const shown = skills.filter(({ layer, loads, unknownOn }) => layer !== "builtin" || loads + unknownOn.length > 0);
  const rows = shown.map(({ id, loads, use, unknownOn }) => [id, String(loads), use, unknownOn.join(", ")]);
  const others = skills.length - shown.length;
  return [
    ...(rows.length > 0 ? table(["SKILL", "LOADS", "USE", "NOT SEEN ON"], rows) : []),
    ...(others > 0 ? [`The journal has no load of ${count(others, "built-in")}, which --json names.`] : []),
  ];
}

export const journal: Handler<{ limit?: number; bySkill?: boolean }> = async ({ workspace, flags }) => {
  const json = await readJournal({ ...workspace, limit: flags.limit, bySkill: flags.bySkill });
  const { events, nativeUse, skills, diagnostics } = json;
  const notes = nativeUse.flatMap(({ host, reason }) => (reason ? `Native use on ${host} is unknown: ${reason}.` : []));
  return {
    json,
    text: [...(skills ? skillLines(skills) : eventLines(events)), ...(notes.length > 0 ? ["", ...notes] : [])],
    failed: hasErrors(diagnostics),
  };
};
