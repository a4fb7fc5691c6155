import { join } from "node:path";
import { expect, test } from "vitest";
import { runHeadless } from "../../../src/launch/headless.js";
import { executable, tempTree } from "../../support/tree.js";

const run = (cwd, name, args) =>
  runHeadless({ program: join(cwd, name), args, cwd, env: {} }, new AbortController().signal);

test.each([
  [
    "cli.js",
    'title %COMSPEC% & "%_prog%"  "%dp0%\\node_modules\\h\\cli.js" %*',
    "process.stdout.write(process.argv[2])",
  ],
  ["h.exe", '"%dp0%\\node_modules\\h\\h.exe"   %*', executable('#!/bin/sh\nprintf %s "$1"')],
])("npm's .cmd file for %s starts that, and no shell reads the arguments", async (name, line, program) => {
  const folder = tempTree({
    "h.CMD": `@ECHO off\r\nSET dp0=%~dp0\r\n${line}\r\n`,
    [`node_modules/h/${name}`]: program,
  });
  const prompt = `"a" & %PATH%\n${"b".repeat(9000)}`;
  expect(await run(folder, "h.CMD", [prompt])).toMatchObject({ code: 0, stdout: prompt });
});

test.each([
  ["is missing", "gone", [], "ENOENT"],
  ["gets more arguments than the system takes", "host", ["x".repeat(4e6)], "E2BIG"],
])("a host that %s did not start", async (_, name, args, reason) => {
  await expect(run(tempTree({ host: executable("#!/bin/sh\n") }), name, args)).rejects.toMatchObject({
    code: "HOST_NOT_STARTED",
    message: `The host did not start (${reason})`,
  });
});
