import { launch as claude } from "./claude/launch.js";
import { launch as codex } from "./codex/launch.js";
import { launch as gemini } from "./gemini/launch.js";
import type { HostLaunch } from "./launch-support.js";
import { launch as opencode } from "./opencode/launch.js";
import { launch as pi } from "./pi/launch.js";

/** By host id, for the hosts that `run` can start. */
export const LAUNCHES: Readonly<Record<string, HostLaunch>> = { claude, codex, pi, gemini, opencode };
