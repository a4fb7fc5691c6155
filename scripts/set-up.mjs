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

/** Asks the product's own search, so that set-up and the tests cannot disagree. */
async function hasBrowser() {
  const { buildSync } = await import("esbuild");
  const options = { bundle: true, write: false, format: "esm", platform: "node" };
  const [{ text }] = buildSync({ entryPoints: [join(root, "src/preview/browser-tools.ts")], ...options }).outputFiles;
  const { findBrowser } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
  return findBrowser(process.env) !== undefined;
}

function installChromium() {
  const asRoot = [...(process.getuid?.() === 0 ? [] : ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive"];
  const aptGet = (args, stdio) =>
    spawnSync(asRoot[0], [...asRoot.slice(1), "apt-get", ...args.split(" ")], { stdio }).status === 0;
  if (!aptGet("--version", "ignore")) return;
  console.error("Installing Chromium...");
  // One source that is out of reach fails the update, and may not be the one that has Chromium.
  aptGet("update -qq", ["ignore", "ignore", 2]);
  // A machine that has just booted may still be running its own upgrades.
  aptGet("install -o DPkg::Lock::Timeout=120 -y -qq --no-install-recommends chromium fonts-liberation", [
    "ignore",
    "ignore",
    2,
  ]);
}

async function provideBrowser() {
  if (await hasBrowser()) return;
  installChromium();
  if (await hasBrowser()) return;
  console.error(`The render tests need Chromium, Chrome or Edge${process.env.CI ? "" : ", and will be skipped"}.`);
  console.error("Debian: `sudo apt-get install chromium`. macOS: `brew install --cask google-chrome`.");
  if (process.env.CI) process.exit(1);
}

install("the development tools", root);
run(process.execPath, [join(root, "scripts/build.mjs")]);
if (options.hosts) {
  const pinned = join(root, "test/hosts/pinned");
  install("the pinned hosts", pinned);
  // Their install scripts put their binaries in place. Done every time, since it is quick and may have been cut short.
  npm(pinned, "rebuild @anthropic-ai/claude-code opencode-ai --ignore-scripts=false --loglevel=error");
  provideNode("Pi", "22.19");
  await provideBrowser();
}
if (options.peers) {
  install("the pinned peers", join(root, "bench/peers"));
  provideNode("`skills`", "22.20");
}
