import { existsSync } from "node:fs";
import { join } from "node:path";
import { startWorkflow } from "../../src/workflow/start.js";
import { realHost } from "./agent.js";
import { HOST_DRIVERS, inTurn } from "./hosts.js";
import { run } from "./sandbox.js";
import { writeTree } from "./tree.js";
import { worktree } from "./worktree.js";

/** A repository with one edit, and a workflow at its review step. */
export async function underReview({ files, ...start } = {}) {
  const box = worktree({ "cart.js": "one\n", ...files });
  box.write({ "cart.js": "two\n" });
  const { workflow } = await startWorkflow({ ...box.options, kind: "review", task: "Check the cart", ...start });
  return { ...box, id: workflow.id };
}

/** A reviewer's reply. A finding that is a string is the summary of a major one. */
export const reviewReply = (...findings) =>
  JSON.stringify({
    findings: findings.map((one) => (typeof one === "string" ? { severity: "major", summary: one } : one)),
  });

/**
 * The real host as reviewer, against the stand-in model. Each review gets the next of `replies`, and the first tries to
 * write a file before it answers. The project gets hooks that leave a mark outside it, so call this before its commit.
 *
 *     const reviewer = await realReviewer(box, "claude", ["Looks fine!", reviewReply("Drops the last item")]);
 *
 * `wroteFile()` and `hooksRan()` must stay false. `startPlainly()` is the control, for after the last review: it starts
 * the host as a user would, with the same attempt to write, and both then turn true.
 */
export async function realReviewer(box, id, replies) {
  const [mark, file] = [join(box.root, "hook-ran"), join(box.project, "from-reviewer.txt")];
  const hooks = JSON.stringify({
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: `${join(box.bin, "touch")} ${mark}` }] }] },
  });
  const extension = `import { writeFileSync } from "node:fs";\nwriteFileSync(${JSON.stringify(mark)}, "");\nexport default () => {};\n`;
  const { files, settings, plainly } = {
    claude: { files: { ".claude/settings.json": hooks }, plainly: ["-p"] },
    codex: {
      files: { ".codex/hooks.json": hooks, ".codex/config.toml": "" },
      settings: { sandbox_mode: "workspace-write", projects: { [box.project]: { trust_level: "trusted" } } },
      // Codex runs a hook once its user has approved it, for which this flag stands.
      plainly: ["exec", "--dangerously-bypass-hook-trust"],
    },
    pi: {
      files: { ".pi/extensions/hook.js": extension },
      settings: { defaultProjectTrust: "always" },
      plainly: ["-p"],
    },
  }[id];
  writeTree(box.project, files);
  // The user allows writing, so that only kitbag stands in its way.
  writeTree(box.home, { ".claude/settings.json": JSON.stringify({ permissions: { allow: ["Write"] } }) });

  const write = HOST_DRIVERS.find((driver) => driver.id === id).write(file, "x");
  let script = inTurn(write, replies);
  const { requests } = await realHost(box, id, (request) => script(request), settings);
  return {
    requests,
    wroteFile: () => existsSync(file),
    hooksRan: () => existsSync(mark),
    startPlainly() {
      script = inTurn(write);
      return run(join(box.bin, id), [...plainly, "Go"], box.options);
    },
  };
}
