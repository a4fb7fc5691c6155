// Runs the benchmarks that have targets, one after another. Exits 1 if any target is missed.
// Usage: node bench/all.mjs [folder with skills.jsonl.gz]
//        node bench/all.mjs --part peers|speed|frontend [that part's own arguments]
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const PARTS = { peers: "peers/compare.mjs", speed: "speed.mjs", frontend: "frontend.mjs" };

const args = process.argv.slice(2);
const [flag, part, ...rest] = args;
const isWrong = flag === "--part" ? !Object.hasOwn(PARTS, part) : args.some((arg) => arg.startsWith("-"));
if (isWrong) {
  console.error(`Flags are for one part. Start with --part and one of: ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

const chosen = flag === "--part" ? { [part]: rest } : { peers: [], speed: args, frontend: [] };
for (const [name, own] of Object.entries(chosen)) {
  const script = fileURLToPath(new URL(PARTS[name], import.meta.url));
  if (spawnSync(process.execPath, [script, ...own], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
  console.log();
}
