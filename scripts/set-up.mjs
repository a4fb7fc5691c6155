// Takes a fresh clone to a built one; with --hosts, also installs the coding agents that the tests run.
// It imports only Node's own modules, because nothing else may be installed yet.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { values: options } = parseArgs({ options: { hosts: { type: "boolean" } } });
const root = fileURLToPath(new URL("..", import.meta.url));

// A lifecycle script inherits the outer command's settings, such as `install -g` or `pack --dry-run`.
const NPM_CI = "npm ci --global=false --location=project --prefix=. --dry-run=false --include=dev --include=optional";

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** Compares with npm's record of its last finished install, so an install by the user counts too. */
function isInstalled(dir) {
  if (!existsSync(join(dir, "node_modules/.package-lock.json"))) return false;
  const installed = readJson(dir, "node_modules/.package-lock.json").packages;
  return Object.entries(readJson(dir, "package-lock.json").packages).every(([path, { version, optional }]) => {
    // Optional packages are mostly the binaries of other platforms.
    if (path === "" || (optional && !installed[path])) return true;
    return installed[path]?.version === version && existsSync(join(dir, path, "package.json"));
  });
}

/** All output goes to stderr, because callers read the name of the tarball from the stdout of `npm pack`. */
function run(command, args, spawnOptions) {
  const { status, error } = spawnSync(command, args, { stdio: ["ignore", 2, 2], ...spawnOptions });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

function install(what, dir, flag) {
  if (isInstalled(dir)) return;
  console.error(`Installing ${what}...`);
  // On Windows, npm is a .cmd file, which only a shell can start.
  run(`${NPM_CI} --no-audit --no-fund ${flag}`, [], { cwd: dir, shell: true });
}

// With scripts, this install would run `prepare`, and so this file, again.
install("the development tools", root, "--ignore-scripts");
run(process.execPath, [join(root, "scripts/build.mjs")]);
// Claude Code's postinstall puts its binary in place.
if (options.hosts) install("the pinned hosts", join(root, "test/hosts/pinned"), "--ignore-scripts=false");
