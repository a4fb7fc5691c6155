// Times whole processes of `frontend check` on generated files, against `node -e 0`. Exits 1 if the target is missed.
// Usage: node bench/frontend.mjs [--files 1000] [--runs 5]
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { frontendFile } from "./frontend-files.mjs";
import { BIN, median, scratchFolder, timed, verdict, write } from "./timing.mjs";

const MOST_MS_A_FILE = 5;

const { values } = parseArgs({
  options: { files: { type: "string", default: "1000" }, runs: { type: "string", default: "5" } },
});
const [amount, runs] = [Number(values.files), Number(values.runs)];
const files = Array.from({ length: amount }, (_, number) => frontendFile(number));
const scratch = scratchFolder();
const cwd = join(scratch, "project");
const env = { HOME: join(scratch, "home"), PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };

/** A file that is skipped or not parsed would make the run look quick, so the count must be whole. */
function time({ args, checked }) {
  // It exits 1 on a blocking finding.
  const { ms, stdout, stderr } = timed(process.execPath, args, { cwd, env, allowed: [0, 1] });
  if (checked && JSON.parse(stdout).checked !== checked) throw new Error(`Not every file was checked:\n${stderr}`);
  return ms;
}

const check = (...args) => [BIN, "frontend", "check", "--json", ...args];
const target = amount * MOST_MS_A_FILE;
const CASES = [
  { name: "node -e 0", args: ["-e", "0"] },
  { name: "one TSX file", args: check("--path", files[0].path), checked: 1 },
  { name: "every file, with --all", args: check("--all"), checked: amount, target },
  { name: "every file, as a change", args: check(), checked: amount, target },
];

for (const { path, text } of files) write(join(cwd, path), text);
spawnSync("git", ["init", "--quiet"], { cwd, env });
// Interleaved, so that a busy moment costs every case alike.
const rounds = Array.from({ length: runs }, () => CASES.map(time));
const medians = CASES.map((_, at) => median(rounds.map((round) => round[at])));
const sizes = files.map(({ text }) => text.length / 1000);
const total = sizes.reduce((sum, size) => sum + size, 0) / 1000;
console.log(`frontend check: ${amount} files, ${total.toFixed(1)} MB, median ${median(sizes).toFixed(1)} KB\n`);
for (const [at, { name, target }] of CASES.entries()) {
  const ms = medians[at];
  const figures = `${(ms / 1000).toFixed(2)} s`.padStart(9) + `${(ms / medians[0]).toFixed(1)} ×`.padStart(9);
  console.log(name.padEnd(29) + figures + (target ? `  ${verdict(ms < target)}  under ${target / 1000} s` : ""));
}
