import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT, CLI, run } from "./sandbox.js";

const WATCHER = join(CHECKOUT, "test/support/watch-code.cjs");

/** Runs the built CLI, and adds to its result what watch-code.cjs saw. */
export async function watchCode(box, args, input) {
  const CODE_LOG = join(box.root, `${randomUUID()}.json`);
  const started = (child) => child.stdin.end(input);
  const options = { ...box.options, env: { ...box.env, CODE_LOG }, stdio: "pipe", started };
  const result = await run(process.execPath, ["--require", WATCHER, CLI, ...args], options);
  return { ...result, ...JSON.parse(readFileSync(CODE_LOG, "utf8")) };
}
