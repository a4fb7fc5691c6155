// What the benchmarks of whole processes share.
import { spawnSync } from "node:child_process";
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { cpus, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const BIN = fileURLToPath(new URL("../dist/lib/bin.cjs", import.meta.url));
const MEMORY_PROBE = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** It is deleted when the process ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "kitbag-bench-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/**
 * Runs a program with its output piped, or its stdout sent to `outputFile`. Undefined if it was ended at `limitMs`;
 * throws unless it exits as `allowed`.
 */
export function timed(program, args, { cwd, env, input, outputFile, limitMs, allowed = [0] }) {
  const file = outputFile && openSync(outputFile, "w");
  const stdio = ["pipe", file ?? "pipe", "pipe", "pipe"];
  const options = { cwd, env, input, timeout: limitMs, killSignal: "SIGKILL", maxBuffer: 2 ** 30 };
  const start = performance.now();
  const { status, error, output } = spawnSync(program, args, { ...options, stdio });
  const ms = performance.now() - start;
  if (file) closeSync(file);
  if (error?.code === "ETIMEDOUT") return undefined;
  if (error) throw error;
  const [, piped, stderr, kilobytes] = output.map(String);
  const stdout = file ? readFileSync(outputFile, "utf8") : piped;
  if (!allowed.includes(status)) throw new Error(`${args.join(" ")} failed:\n${stdout}${stderr}`);
  return { ms, stdout, stderr, megabytes: kilobytes ? Number(kilobytes) / 1024 : undefined };
}

/** Node's arguments for a run whose result has `megabytes`, its peak resident size. */
export const withMemory = (args) => ["--require", MEMORY_PROBE, ...args];

/** Any miss makes the benchmark exit 1. */
export function verdict(holds) {
  if (!holds) process.exitCode = 1;
  return holds ? "pass" : "MISS";
}

export const machine = () => `${process.platform}, ${cpus().length} cores of ${cpus()[0].model.trim()}`;
