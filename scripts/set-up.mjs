// Takes a fresh clone to a built one; with --hosts, also installs the coding agents and the browser that the tests run,
// and with --peers the tools that the benchmark runs.
// It starts with only Node's own modules, because nothing else may be installed yet.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const { values: options } = parseArgs({ options: { hosts: { type: "boolean" }, peers: { type: "boolean" } } });
const root = fileURLToPath(new URL("..", import.meta.url));

// A lifecycle script inherits the outer command's settings, such as `install -g` or `pack --dry-run`.
const THIS_FOLDER = "--global=false --location=project --prefix=. --dry-run=false";
// For the programs that need a newer Node than this one.
const NEWER_NODE = { version: "22.22.3", prefix: join(root, "test/hosts/pinned/node_modules/.node") };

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

function provideNode(program, oldest) {
  const { version, prefix } = NEWER_NODE;
  const isNewEnough = process.versions.node.localeCompare(oldest, "en", { numeric: true }) >= 0;
  if (isNewEnough || existsSync(join(prefix, "bin/node"))) return;
  if (process.env.NODE_FOR_PI) {
    mkdirSync(join(prefix, "bin"), { recursive: true });
    symlinkSync(realpathSync(process.env.NODE_FOR_PI), join(prefix, "bin/node"));
    return;
  }
  if (spawnSync("micromamba", ["--version"]).error) {
    console.error(`${program} needs Node ${oldest} or newer. This is Node ${process.versions.node}.`);
    console.error("Use a newer Node, name one in NODE_FOR_PI, or put micromamba on PATH to have one installed.");
    process.exit(1);
  }
  console.error(`Installing Node ${version} for ${program}...`);
  run("micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", `nodejs=${version}`]);
}

install("the development tools", root);
run(process.execPath, [join(root, "scripts/build.mjs")]);
if (options.hosts) {
  const pinned = join(root, "test/hosts/pinned");
  install("the pinned hosts", pinned);
  // Their install scripts put their binaries in place. Done every time, since it is quick and may have been cut short.
  npm(pinned, "rebuild @anthropic-ai/claude-code opencode-ai --ignore-scripts=false --loglevel=error");
  provideNode("Pi", "22.19");
  run(process.execPath, [join(root, "scripts/system-packages.mjs")]);
}
if (options.peers) {
  install("the pinned peers", join(root, "bench/peers"));
  provideNode("`skills`", "22.20");
}
