import { relative } from "node:path";
import { expect, test } from "vitest";
import { projectRunning, replying, specific } from "./project.js";

const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n");
const ADD = ["*** Add File: new.txt", "+one", "+*** Add File: not-a-file"];
const UPDATE = ["*** Update File: src/a.ts", "@@ class A", " kept", "-old", "+new"];

async function applying(command, code = "", handler = {}) {
  const { fire, project, seen } = projectRunning(
    "codex",
    { event: "pre_tool_call", matcher: "Edit|Write", ...handler },
    code,
  );
  const { reply } = await fire("PreToolUse", { tool_name: "apply_patch", tool_input: { command } });
  const calls = seen().map(({ tool_name, tool_input }) => [
    tool_name,
    { ...tool_input, file_path: relative(project, tool_input.file_path) },
  ]);
  return { calls, ...reply.hookSpecificOutput };
}

test.each(["\n", "\r\n"])("the body sees each file of a patch, with lines that end in %j", async (ending) => {
  const text = patch(
    ...ADD,
    ...UPDATE,
    "  *** Delete File: sub/../.env ",
    "*** Update File: b",
    "*** Move to: c",
    "@@",
    "-x",
    "+y",
  );
  const untouched = { old_string: "", new_string: "" };
  expect((await applying(text.replaceAll("\n", ending))).calls).toEqual([
    ["Write", { file_path: "new.txt", content: "one\n*** Add File: not-a-file\n" }],
    ["Edit", { file_path: "src/a.ts", old_string: "kept\nold", new_string: "kept\nnew" }],
    ["Edit", { file_path: ".env", ...untouched }],
    ["Edit", { file_path: "b", ...untouched }],
    ["Edit", { file_path: "c", old_string: "x", new_string: "y" }],
  ]);
});

test("a guard on writes sees new and deleted files, and denies the whole patch for its last file", async () => {
  const code = 'if (seen.tool_input.file_path.endsWith("/.env")) process.exitCode = 2;';
  const { calls, permissionDecision } = await applying(patch(...ADD, ...UPDATE, "*** Delete File: .env"), code, {
    matcher: "Write",
  });
  expect(calls.map(([, { file_path }]) => file_path)).toEqual(["new.txt", ".env"]);
  expect(permissionDecision).toBe("deny");
});

test("a rewrite changes its own file's part of the patch", async () => {
  const code = `const changes = seen.tool_name === "Write" ? { file_path: "other.txt", content: "a\\n\\nb\\n" } : { new_string: "mine" };
if (!seen.tool_input.file_path.endsWith("gone")) console.log(JSON.stringify({ hookSpecificOutput: { updatedInput: { ...seen.tool_input, ...changes } } }));`;
  expect((await applying(patch(...ADD, "*** Delete File: gone", ...UPDATE), code)).updatedInput).toEqual({
    command: patch(
      "*** Add File: other.txt",
      "+a",
      "+",
      "+b",
      "*** Delete File: gone",
      ...UPDATE.slice(0, 2),
      "-kept",
      "-old",
      "+mine",
    ),
  });
});

test("a rewrite that a patch cannot express denies, rather than let the original run", async () => {
  const reply = await applying(
    patch(...UPDATE, "@@", "-x", "+y"),
    replying(specific({ updatedInput: { new_string: "z" } })),
  );
  expect(reply).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("one at a time"),
  });
});

test("a patch with more files than a guard has time for is denied, but a guard that hangs denies nothing", async () => {
  const many = patch(...Array.from({ length: 100 }, (_, index) => `*** Delete File: ${index}`));
  expect(await applying(many, "", { command: "sleep 0.1", timeoutSeconds: 2 })).toMatchObject({
    permissionDecisionReason: expect.stringContaining("ran out of time"),
  });
  expect(await applying(many, "", { command: "sleep 300", timeoutSeconds: 0.2 })).toEqual({ calls: [] });
});
