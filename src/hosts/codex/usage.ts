import { join } from "node:path";
import { textAt, valueAt } from "../../base/records.js";
import { sessionsBelow } from "../transcript-support.js";
import type { HostUsage } from "../usage-support.js";
import { configFolder } from "./paths.js";
import { tokensOf } from "./tokens.js";

/**
 * A request has a record, and then a count with the running total, which is repeated at times and carries on into a
 * fork. Older versions write counts alone. In a fork, nothing tells those from copies of its parent's, so they are left.
 */
const reader: HostUsage["reader"] = () => {
  let thread: string | undefined;
  let cwd: string | undefined;
  let takesCounts = false;
  return (line) => {
    const { type, payload } = line;
    const entry = (id: string, usage: unknown) => {
      const tokens = tokensOf(usage);
      return tokens && { id: `${thread} ${id}`, time: textAt(line, "timestamp"), cwd, tokens };
    };
    // A later one is a copy of the parent's.
    if (type === "session_meta" && thread === undefined) {
      [thread, cwd] = [textAt(payload, "id"), textAt(payload, "cwd")];
      takesCounts = !valueAt(payload, ["forked_from_id"]) && !valueAt(payload, ["history_base"]);
    }
    if (type === "turn_context") cwd = textAt(payload, "cwd") ?? cwd;
    if (type === "token_usage_record") {
      takesCounts = false;
      const id = textAt(payload, "response_id");
      return id && textAt(payload, "thread_id") === thread ? entry(id, valueAt(payload, ["usage"])) : undefined;
    }
    if (!takesCounts || textAt(payload, "type") !== "token_count") return undefined;
    const total = JSON.stringify(valueAt(payload, ["info", "total_token_usage"]));
    return entry(total, valueAt(payload, ["info", "last_token_usage"]));
  };
};

export const usage: HostUsage = {
  files: (places) =>
    ["sessions", "archived_sessions"]
      .flatMap((name) => sessionsBelow(join(configFolder(places), name)))
      .map(({ path }) => path),
  wanted: /"(session_meta|turn_context|token_usage_record|token_count)"/,
  reader,
};
