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
const THIS_FOLDER = "--global=false --location=project --prefix=. --dry-run=false";
// The oldest Node that Pi runs on, and the one that it gets when this one is older.
const PI_NODE = { oldest: "22.19", pinned: "22.22.3" };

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

// On Windows, npm is a .cmd file, which only a shell can start.
const npm = (dir, command) => run(`npm ${command} ${THIS_FOLDER}`, [], { cwd: dir, shell: true });

function install(what, dir) {
  if (isInstalled(dir)) return;
  console.error(`Installing ${what}...`);
  // Scripts would run this file again, and compile native modules that no host needs in the tests.
  npm(dir, "ci --ignore-scripts --include=dev --include=optional --no-audit --no-fund --loglevel=error");
}

function provideNodeForPi(prefix) {
  const isNewEnough = process.versions.node.localeCompare(PI_NODE.oldest, "en", { numeric: true }) >= 0;
  if (isNewEnough || existsSync(join(prefix, "bin/node"))) return;
  if (spawnSync("micromamba", ["--version"]).error) {
    console.error(
      `The tests run Pi, which needs Node ${PI_NODE.oldest} or newer. This is Node ${process.versions.node}.`,
    );
    console.error("Use a newer Node, or put micromamba on PATH and a Node is installed for Pi alone.");
    process.exit(1);
  }
  console.error(`Installing Node ${PI_NODE.pinned} for Pi...`);
  run("micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", `nodejs=${PI_NODE.pinned}`]);
}

install("the development tools", root);
run(process.execPath, [join(root, "scripts/build.mjs")]);
if (options.hosts) {
  const pinned = join(root, "test/hosts/pinned");
  install("the pinned hosts", pinned);
  // Their install scripts put their binaries in place. Done every time, since it is quick and may have been cut short.
  npm(pinned, "rebuild @anthropic-ai/claude-code opencode-ai --ignore-scripts=false --loglevel=error");
  provideNodeForPi(join(pinned, "node_modules/.node"));
}
