// Freezes what the version in package.json promises, in test/promises/releases. See docs/compatibility.md.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { values: options } = parseArgs({ options: { overwrite: { type: "boolean" } } });
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const folder = `test/promises/releases/${version}`;
if (existsSync(folder) && !options.overwrite) {
  console.error(`${folder} exists. Raise the version or, if ${version} was never released, pass --overwrite.`);
  process.exit(1);
}

function node(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit", env: { ...process.env, RELEASE: version } });
  if (status !== 0) process.exit(status ?? 1);
}

node("scripts/build.mjs");
node("node_modules/vitest/vitest.mjs", "run", "--project", "promises", "--mode", "record");
console.log(`Recorded ${folder}. Commit it, and never edit it.`);
