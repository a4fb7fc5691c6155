// biome-ignore-all lint/suspicious/noTemplateCurlyInString: hooks write their variables this way
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOOK_SUPPORT, hook, RECORDER } from "../../support/hooks.js";
import { writeTree } from "../../support/tree.js";
import { projectRunning, projectWith } from "./project.js";

const FILES = { "body.mjs": `#!/usr/bin/env node\n${RECORDER}`, "my lib/body.mjs": RECORDER, "data/rules.txt": "" };

test.each([
  ["./body.mjs", []],
  ["node", ["./body.mjs"]],
  ["node", ["my lib/body.mjs"]],
  ["node ./body.mjs\n", []],
  ['node "./my lib/body.mjs"', []],
  ["node ./my\\ lib/body.mjs", []],
  ["true&&./body.mjs", []],
  ["node ${CLAUDE_PLUGIN_ROOT}/body.mjs", []],
  ["node $CLAUDE_PROJECT_DIR/.claude/hooks/h/body.mjs", []],
  ['node "${CLAUDE_PLUGIN_ROOT}/body.mjs"', []],
  ["node '${CLAUDE_PLUGIN_ROOT}/body.mjs'", []],
  ["sh -c 'node \"${CLAUDE_PLUGIN_ROOT}/body.mjs\"'", []],
  ['node "$(echo "${CLAUDE_PLUGIN_ROOT}/body.mjs")"', []],
  ["node", ["${CLAUDE_PLUGIN_ROOT}/body.mjs"]],
])("%j with %j runs from another folder", async (command, args) => {
  const { fire, project, seen } = projectWith("claude", hook("h", FILES, { event: "stop", command, args }));
  const cwd = join(project, "sub");
  expect(await fire("Stop", {}, { cwd })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(seen()).toMatchObject([{ ranIn: cwd }]);
});

test("only arguments that name the hook's own files are moved, and every value stays text", async () => {
  const value = "$(touch x) `y` 'a' \"b\" ${HOME} ./body.mjs";
  const args = [
    "data/rules.txt",
    "./data",
    "./theirs.txt",
    "body.mjs",
    "-f./body.mjs",
    "",
    "*",
    "${VALUE}",
    "${EMPTY:-no}${UNSET:-yes}",
  ];
  const handler = { event: "stop", command: "./body.mjs", args, env: { OWN: "<${VALUE}>", LOST: "${constructor}" } };
  const { fire, project, seen } = projectWith("claude", hook("h", FILES, handler));
  const { stderr } = await fire("Stop", {}, { env: { VALUE: value, EMPTY: "", PI_HOOK: "1" } });
  const folder = join(project, ".claude/hooks/h");
  const [{ argv, env }] = seen();
  expect(argv).toEqual([
    `${folder}/data/rules.txt`,
    `${folder}/data`,
    "./theirs.txt",
    "body.mjs",
    "-f./body.mjs",
    "",
    "*",
    value,
    "yes",
  ]);
  expect(env).toMatchObject({ OWN: `<${value}>`, LOST: "", CLAUDE_PLUGIN_ROOT: folder });
  expect(env).not.toHaveProperty("PI_HOOK");
  expect(stderr).toBe("kitbag: hook h needs constructor, which is not set\n");
});

test.each(["./body.mjs # it's a note", "./body.mjs;", "./body.mjs ; # a\n# b", "X='a #b' ./body.mjs"])(
  "the arguments reach %j",
  async (command) => {
    const { fire, seen } = projectWith("claude", hook("h", FILES, { event: "stop", command, args: ["a"] }));
    await fire("Stop");
    expect(seen()).toMatchObject([{ argv: ["a"] }]);
  },
);

describe("a word that looks like one of the hook's own paths", () => {
  const files = { ...FILES, "src/a.js": "" };

  test.each([
    ['grep -q "src/" && exit 2', []],
    ["if grep -Eq -e src/; then exit 2; fi", []],
    ['[ "$(echo src)/" = src/ ] && exit 2', []],
    ["case $PWD/src/ in */src/) exit 2;; esac", []],
    ["trap '[ $? = 0 ] && exit 2' EXIT; grep -q", ["src/"]],
  ])("stays a pattern in %j", async (command, args) => {
    const own = hook("h", files, { event: "stop", command, args });
    expect(HOOK_SUPPORT.claude.translate(own, "project").files.get(".kitbag-hook.json").text).not.toContain(
      "PLUGIN_ROOT",
    );
    expect(await projectWith("claude", own).fire("Stop", { file: "src/b.js" })).toMatchObject({ status: 2 });
  });

  test("is the working directory when it is only ./", async () => {
    const own = hook("h", files, { event: "stop", command: "./body.mjs ./", args: ["./"] });
    const { fire, seen } = projectWith("claude", own);
    await fire("Stop");
    expect(seen()).toMatchObject([{ argv: ["./", "./"] }]);
  });

  test("is the project's in a plugin", async () => {
    const command = "node ${CLAUDE_PLUGIN_ROOT}/body.mjs src/ ./src/a.js";
    const own = { ...hook("h", files, { event: "stop", command, args: ["src/a.js"] }), fromPlugin: true };
    const { fire, seen } = projectWith("claude", own);
    await fire("Stop");
    expect(seen()).toMatchObject([{ argv: ["src/", "./src/a.js", "src/a.js"] }]);
  });
});

describe.each([
  ["claude", "CLAUDE_CONFIG_DIR"],
  ["codex", "CODEX_HOME"],
  ["gemini", "GEMINI_CLI_HOME"],
])("%s", (hostId, variable) => {
  test("finds a hook with an odd id from a subfolder", async () => {
    const { fire, project, seen } = projectWith(
      hostId,
      hook("-a$b", FILES, { event: "session_start", command: "./body.mjs" }),
    );
    await fire("SessionStart", {}, { cwd: join(project, "sub") });
    expect(seen()).toMatchObject([{ env: { CLAUDE_PROJECT_DIR: project } }]);
  });

  test.each([false, true])(`finds the user's own hooks, with ${variable} set: %s`, async (isSet) => {
    const env = (root) => (isSet ? { [variable]: join(root, 'else "$where"') } : {});
    const { fire, project, seen } = projectRunning(hostId, { event: "session_start" }, "", { scope: "global", env });
    await fire("SessionStart");
    expect(seen()).toMatchObject([{ env: { CLAUDE_PROJECT_DIR: project } }]);
  });
});

test("Codex's command passes over a nested project without the hook, and never leaves the repository", async () => {
  const { fire, project, seen } = projectRunning("codex", { event: "stop" });
  writeTree(project, { "sub/.codex/hooks/other/": "", "clone/.git/": "" });
  await fire("Stop", {}, { cwd: join(project, "sub") });
  expect(await fire("Stop", {}, { cwd: join(project, "clone") })).toMatchObject({ status: 1 });
  expect(seen()).toMatchObject([{ cwd: join(project, "sub") }]);
});
