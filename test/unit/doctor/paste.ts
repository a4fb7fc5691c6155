import { expect, vi } from "vitest";
import { createProgram } from "../../../src/cli/program.js";
import { createTerminal } from "../../../src/cli/terminal.js";

/** Runs a `kitbag` command of plain words through the real parser and handler, without the cost of a process. */
export async function paste({ options }, command) {
  expect(command).toMatch(/^kitbag [a-z -]+$/);
  const sink = { write: () => true };
  const terminal = createTerminal(options.cwd, options.env, { stdout: sink, stderr: sink });
  const outcomes = [];
  vi.stubGlobal("PACKAGE_VERSION", "0.0.0");
  const program = createProgram(async (handler, parsed) => {
    outcomes.push(await handler({ args: parsed.args, flags: parsed.optsWithGlobals(), workspace: options, terminal }));
  });
  vi.unstubAllGlobals();
  await program.parseAsync(command.split(" ").slice(1), { from: "user" });
  expect(outcomes.map(({ failed }) => Boolean(failed))).toEqual([false]);
}
