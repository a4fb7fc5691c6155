// How each tool does each job, in the quickest way that it offers.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const isNewEnough = process.versions.node.localeCompare("22.20", "en", { numeric: true }) >= 0;

/** `skills` and `rulesync` need Node 22, so every tool gets that. scripts/set-up.mjs provides it. */
export const NODE = isNewEnough ? process.execPath : here("../../test/hosts/pinned/node_modules/.node/bin/node");

/** Claude Code's, as `openskills` can deliver to no other host's own folder. */
export const TARGET = ".claude/skills";

/** Only `skills` has telemetry. None looks for updates, or asks a server about a local source. */
export const QUIET = { DISABLE_TELEMETRY: "1", DO_NOT_TRACK: "1" };

function installed(name, command) {
  const folder = here(`node_modules/${name}`);
  if (!existsSync(folder) || !existsSync(NODE)) throw new Error("Run `node scripts/set-up.mjs --peers` first.");
  const { version, bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return { name: command, version, bin: join(folder, bin[command]) };
}

/** Gives the `bin` of a kitbag that `NODE` has built, as an install does. Another Node's bytecode would be ignored. */
export function buildKitbag(folder) {
  for (const path of ["src", "scripts", "skills", "package.json", "package-lock.json", "tsconfig.json", "LICENSE"])
    cpSync(here(`../../${path}`), join(folder, path), { recursive: true });
  symlinkSync(here("../../node_modules"), join(folder, "node_modules"));
  execFileSync(NODE, [join(folder, "scripts/build.mjs"), "--no-types"]);
  return join(folder, "dist/lib/bin.cjs");
}

/** `source` is where its skills lie, and `leaves` all else that a delivery writes in the project. */
export const KITBAG = {
  name: "kitbag",
  source: ".kitbag/skills",
  leaves: [".kitbag/prepared.json"],
  deliver: ["prepare", "claude", "--all"],
  list: ["list"],
};

export const PEERS = [
  {
    ...installed("skills", "skills"),
    source: "kit",
    leaves: ["skills-lock.json"],
    deliver: ["add", "./kit", "--skill", "*", "--agent", "claude-code", "--copy", "--yes"],
    list: ["list", "--agent", "claude-code"],
  },
  {
    ...installed("openskills", "openskills"),
    source: "kit",
    leaves: [],
    deliver: ["install", "./kit", "--yes"],
    list: ["list"],
  },
  {
    ...installed("rulesync", "rulesync"),
    source: ".rulesync/skills",
    leaves: [],
    deliver: ["generate", "--targets", "claudecode", "--features", "skills", "--silent"],
    rewritesFrontMatter: true,
  },
  {
    ...installed("@intellectronica/ruler", "ruler"),
    source: ".ruler/skills",
    leaves: ["CLAUDE.md"],
    deliver: ["apply", "--agents", "claude", "--no-mcp", "--no-gitignore", "--no-backup", "--local-only"],
  },
];
