import { createRequire } from "node:module";
import { expect } from "vitest";

/** Runs a line of words with `--json`, checks its exit status, and gives its object. `onPrinted` gets both. */
export function cliOf(box, onPrinted) {
  return async (line, { status = 0, ...options } = {}) => {
    const words = line.startsWith("air ") ? line : line.replace(/( -- |$)/, " --json$1");
    const ran = await box.kitbag(...words.split(" "), options);
    expect(ran.status, `kitbag ${line}\n${ran.stdout}${ran.stderr}`).toBe(status);
    const printed = JSON.parse(ran.stdout);
    onPrinted?.(line, printed);
    return printed;
  };
}

/** Loaded by Node itself, as a user's program would. */
export const builtLibrary = () => createRequire(import.meta.url)("../../dist/lib/index.js");
