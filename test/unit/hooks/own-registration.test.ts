import { describe, expect, test } from "vitest";
import { findOnPath } from "../../../src/base/environment.js";
import { ownHook } from "../../../src/hosts/own-hook.js";
import { HOOK_SUPPORT } from "../../support/hooks.js";
import { link, tempTree } from "../../support/tree.js";
import { projectWith } from "./project.js";

describe.each(["claude", "codex", "gemini"])("kitbag's own hook on %s", (hostId) => {
  const { translate, registry } = HOOK_SUPPORT[hostId];
  const { files, registrations, gaps } = translate(ownHook(), "project");

  test("needs no files, is the same in both scopes, and is known again", () => {
    expect({ files, gaps }).toEqual({ files: undefined, gaps: [] });
    expect(translate(ownHook(), "global").registrations).toEqual(registrations);
    expect(new Set(registrations.map(({ item }) => registry.hookIdOf(item.command)))).toEqual(new Set(["kitbag"]));
    expect(registry.hookIdOf(`kitbag hook ${hostId}`)).toBeUndefined();
  });

  test.each([
    ["startup", 1],
    ["resume", 0],
    ["compact", 0],
  ])("without kitbag gives no error, and at %s %i line on how to install it", async (source, lines) => {
    const PATH = tempTree({ cat: link(findOnPath("cat", process.env)), grep: link(findOnPath("grep", process.env)) });
    const { start } = projectWith(hostId, ownHook(), { env: () => ({ PATH }) });
    const input = JSON.stringify({ source });
    const results = await Promise.all(
      registrations.map(({ item }) => start("/bin/sh", ["-c", item.command], { input })),
    );
    expect(results).toMatchObject(registrations.map(() => ({ status: 0, stderr: "" })));
    expect(results.filter(({ stdout }) => stdout).map(({ reply }) => reply.systemMessage)).toEqual(
      Array(lines).fill(expect.stringContaining("install section")),
    );
  });
});
