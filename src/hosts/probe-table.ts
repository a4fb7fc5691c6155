import { probe as claude } from "./claude/probe.js";
import { probe as codex } from "./codex/probe.js";
import { probe as gemini } from "./gemini/probe.js";
import { probe as opencode } from "./opencode/probe.js";
import { probe as pi } from "./pi/probe.js";
import type { HostProbe } from "./probe-support.js";

/** By host id, for the hosts that can be pointed at the stand-in model. */
export const PROBES: Readonly<Record<string, HostProbe>> = { claude, codex, pi, gemini, opencode };
