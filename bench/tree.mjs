// Times the working tree's fingerprint and changes against `git status`, in a generated repository.
// Usage: node bench/tree.mjs [files]
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import { median, scratchFolder, write } from "./timing.mjs";

const FILES = Number(process.argv[2] ?? 50_000);
const RUNS = 7;
const scratch = scratchFolder();
const cwd = join(scratch, "project");
const env = { HOME: join(scratch, "home"), PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
const SETTINGS = ["user.name=kitbag", "user.email=kitbag@example.invalid", "gc.auto=0"].flatMap((each) => ["-c", each]);
const git = (...args) => execFileSync("git", [...SETTINGS, ...args], { cwd, env });

function load() {
  const contents = ["config/workspace", "evidence/fingerprint", "evidence/changes"]
    .map((name) => `export * from "../src/${name}.ts";`)
    .join("");
  const outfile = join(scratch, "evidence.cjs");
  const stdin = { contents, resolveDir: import.meta.dirname };
  buildSync({
    stdin,
    outfile,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    define: { BUILD_ID: '"bench"' },
  });
  return createRequire(import.meta.url)(outfile);
}

function writeSource(number, text) {
  const path = join(cwd, `packages/p${number % 50}/src/d${number % 2500}/file-${number}.ts`);
  write(path, `export const value = ${number}; // ${text}\n`.repeat(100));
}

const { openWorkspace, treeFingerprint, changesSince } = load();
for (let number = 0; number < FILES; number++) writeSource(number, "first");
// git reads again whatever was written in the same second as its index.
await sleep(1100);
git("init", "--quiet");
git("add", "--all");
git("commit", "--quiet", "--message", "First");
for (let number = 0; number < 20; number++) writeSource(number, "edited");
const place = openWorkspace({ cwd, env });
const cases = {
  "git status": () => git("status", "--porcelain"),
  "First fingerprint": () => {
    rmSync(env.HOME, { recursive: true, force: true });
    return treeFingerprint(place);
  },
  "Later fingerprint": () => treeFingerprint(place),
  "Changes since the base": () => changesSince(place, "HEAD"),
};
const times = Object.values(cases).map(() => []);
for (let run = 0; run < RUNS; run++) {
  for (const [at, work] of Object.values(cases).entries()) {
    const start = performance.now();
    await work();
    times[at].push(performance.now() - start);
  }
}
const medians = times.map(median);
for (const [at, name] of Object.keys(cases).entries())
  console.log(`${name}: ${medians[at].toFixed(0)} ms, ${(medians[at] / medians[0]).toFixed(1)} times`);
