import { hasErrors } from "../../base/diagnostics.js";
import { openLibrary } from "../../disclosure/open-library.js";
import { readJournal } from "../../disclosure/read-journal.js";
import type { Handler } from "../command.js";
import { table } from "../table.js";

export const capabilities: Handler<{ host?: string }> = async ({ workspace, flags }) => {
  const report = await (await openLibrary(workspace)).capabilities(flags);
  const rows = (statuses: { id: string; status: string; reason?: string }[]): string[][] =>
    statuses.map(({ id, status, reason = "" }) => [id, status, reason]);
  return {
    json: report,
    text: [
      `Host: ${report.host ?? "any (name one with --host)"}`,
      "",
      ...table(["CAPABILITY", "STATUS", "WHY"], rows(report.capabilities)),
      "",
      ...table(["INTEGRATION", "STATUS", "WHY"], rows(report.integrations)),
    ],
  };
};

export const journal: Handler<{ limit?: number }> = async ({ workspace, flags }) => {
  const { events: all, diagnostics } = await readJournal(workspace);
  const events = flags.limit ? all.slice(-flags.limit) : all;
  const rows = events.map((event) => [
    event.time,
    `${event.id}@${event.version}`,
    event.hash.slice(0, 12),
    event.surface,
    `${event.layer}${event.trusted ? "" : " (untrusted)"}, ${event.source}`,
  ]);
  return {
    json: { events, diagnostics },
    text: events.length > 0 ? table(["TIME", "SKILL", "HASH", "SURFACE", "FROM"], rows) : ["No skill has been loaded."],
    failed: hasErrors(diagnostics),
  };
};
