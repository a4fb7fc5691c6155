import { existsSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { CLI, run, sandbox } from "./sandbox.js";

export const skillFile = (id, description, more = "") =>
  `---\nname: ${id}\ndescription: ${description}\n${more}---\nBody of ${id}.\n`;

export const SKILLS = {
  ".config/kitbag/skills/rotate-certificates/SKILL.md": skillFile(
    "rotate-certificates",
    "Rotate expiring TLS certificates on the load balancer.",
  ),
  ".config/kitbag/skills/bake-sourdough/SKILL.md": skillFile("bake-sourdough", "Bake sourdough bread from a starter."),
};
export const TASK = "please rotate the expiring TLS certificates on our load balancer";

/** A running refresh holds its turn for minutes, and one that has ended for seconds. */
function isRefreshing(folder) {
  const turns = existsSync(folder)
    ? readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".turn"))
    : [];
  return turns.some((path) => statSync(join(folder, path)).mtimeMs > Date.now() + 60_000);
}

/** A sandbox with `kitbag` on its PATH, which is deleted only after the refreshes that its hooks start have ended. */
export function hookedSandbox(options) {
  const box = sandbox(options);
  symlinkSync(CLI, join(box.bin, "kitbag"));
  const settled = () => expect.poll(() => isRefreshing(join(box.home, ".cache")), { timeout: 30_000 }).toBe(false);
  onTestFinished(settled);

  /** The reply of `kitbag hook <args>`, which must succeed. */
  async function hook(payload, args = [], env = {}) {
    const input =
      typeof payload === "string" ? payload : JSON.stringify({ session_id: "s1", cwd: box.project, ...payload });
    const { status, stdout } = await run(process.execPath, [CLI, "hook", ...args], {
      cwd: box.project,
      env: { ...box.env, TMPDIR: box.root, ...env },
      stdio: "pipe",
      started: ({ stdin }) => stdin.on("error", () => undefined).end(input),
    });
    expect(status).toBe(0);
    return stdout ? JSON.parse(stdout) : undefined;
  }
  const said = async (...args) => (await hook(...args))?.hookSpecificOutput?.additionalContext;
  return { ...box, hook, said, settled };
}
