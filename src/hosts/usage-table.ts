import { usage as claude } from "./claude/usage.js";
import { usage as codex } from "./codex/usage.js";
import type { HostUsage } from "./usage-support.js";

/** By host id, for the hosts whose use of tokens kitbag can read. */
export const USAGE: Readonly<Record<string, HostUsage>> = { claude, codex };
