import { claude } from "./hosts/claude.js";
import { codex } from "./hosts/codex.js";
import { gemini } from "./hosts/gemini.js";
import { opencode } from "./hosts/opencode.js";
import { pi } from "./hosts/pi.js";

export { listClaudeServers, runClaude } from "./hosts/claude.js";
export { listCodexHooks, runCodex } from "./hosts/codex.js";
export { runGemini } from "./hosts/gemini.js";
export { runOpenCode } from "./hosts/opencode.js";
export { runPi } from "./hosts/pi.js";
export { PINNED_BIN } from "./hosts/pinned.js";
export { callOnce, inTurn, requestText, say } from "./hosts/scripts.js";

/**
 * The five real hosts behind one interface:
 *
 *     const script = inTurn(host.shell("ls"), host.mcpCall("net", "ping", { times: 2 }));
 *     const { requests, stdout, stderr } = await host.run({ home, project, prompt: "hello", script, trusted: true });
 *
 * `run` also takes `cwd` (default: `project`), `env`, `path` (folders to put first on PATH) and `args`, and throws
 * when the host fails. `trusted` stands for a user who has granted the host's project trust, hook trust and tool
 * approval. It holds for that run only.
 *
 * `shell`, `write` and `mcpCall` give steps for `inTurn`. A step may take several requests, so look for results in the last.
 */
export const HOST_DRIVERS = [claude, codex, pi, gemini, opencode];
