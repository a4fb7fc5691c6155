// Installs the programs that the tests take from the system, where apt-get needs no password.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

/** The product's own search, so that set-up and the tests cannot disagree. */
async function importBrowserSearch() {
  const entry = fileURLToPath(new URL("../src/preview/browser-tools.ts", import.meta.url));
  const options = { bundle: true, write: false, format: "esm", platform: "node" };
  const [{ text }] = buildSync({ entryPoints: [entry], ...options }).outputFiles;
  return import(`data:text/javascript,${encodeURIComponent(text)}`);
}

const { findBrowser } = await importBrowserSearch();

const BROWSER = {
  name: "Chromium, Chrome or Edge",
  packages: ["chromium", "fonts-liberation"],
  isPresent: () => findBrowser(process.env) !== undefined,
};
const shell = (name) => ({ name, packages: [name], isPresent: () => !spawnSync(name, ["--version"]).error });

function install(packages) {
  const [command, ...asRoot] = [
    ...(process.getuid?.() === 0 ? [] : ["sudo", "-n"]),
    "env",
    "DEBIAN_FRONTEND=noninteractive",
  ];
  const aptGet = (args, stderr = 2) =>
    spawnSync(command, [...asRoot, "apt-get", ...args], { stdio: ["ignore", "ignore", stderr] }).status === 0;
  if (!aptGet(["--version"], "ignore")) return;
  console.error(`Installing ${packages.join(", ")}...`);
  // One source that is out of reach fails the update, and may not be the one that has these.
  aptGet(["update", "-qq"]);
  // A machine that has just booted may still be running its own upgrades.
  aptGet(["install", "-o", "DPkg::Lock::Timeout=120", "-y", "-qq", "--no-install-recommends", ...packages]);
}

const wanted = process.env.CI ? [BROWSER, shell("zsh"), shell("fish")] : [BROWSER];
const missing = wanted.filter(({ isPresent }) => !isPresent());
if (missing.length > 0) install(missing.flatMap(({ packages }) => packages));
for (const { name } of missing.filter(({ isPresent }) => !isPresent())) {
  console.error(`Some tests need ${name}. Install it${process.env.CI ? "" : ", or they are skipped"}.`);
  if (process.env.CI) process.exitCode = 1;
}
