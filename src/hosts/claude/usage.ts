import { join } from "node:path";
import { textAt, valueAt } from "../../base/records.js";
import { tokensIn } from "../tokens.js";
import { sessionsBelow } from "../transcript-support.js";
import type { HostUsage, UsageEntry } from "../usage-support.js";
import { transcripts } from "./transcript.js";

const NAMES = {
  input: "input_tokens",
  cacheRead: "cache_read_input_tokens",
  cacheWrite: "cache_creation_input_tokens",
  output: "output_tokens",
};

/** Each block of a reply has a line with the whole reply's usage, and a fork copies those lines. */
function entryOf(line: Record<string, unknown>): UsageEntry | undefined {
  const id = textAt(line, "message", "id");
  const tokens = tokensIn(valueAt(line, ["message", "usage"]), NAMES);
  if (line.type !== "assistant" || !id || !tokens) return undefined;
  return { id, time: textAt(line, "timestamp"), cwd: textAt(line, "cwd"), tokens };
}

export const usage: HostUsage = {
  files: (places) =>
    // A conversation that began in the main working tree can move into a linked one.
    [...new Set([places.repositoryRoot, places.mainRepositoryRoot])]
      .flatMap((root) => transcripts.sessions({ ...places, projectRoot: root }, root))
      .flatMap((session) => [session, ...sessionsBelow(join(session.path.replace(/\.jsonl$/, ""), "subagents"))])
      .map(({ path }) => path),
  wanted: /"usage"/,
  reader: () => entryOf,
};
