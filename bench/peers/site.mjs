// One tool's scratch project and home folder, and the checks that it has really done its job there.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { timed, withMemory, write } from "../timing.mjs";
import { KITBAG, NODE, QUIET, TARGET } from "./tools.mjs";

const remove = (path) => rmSync(path, { recursive: true, force: true });
const bodyOf = (text) => text.replace(/^---\n.*?\n---\n/s, "").trim();

/** Has `skills` in the folder `source`. The environment holds nothing of this machine's but its PATH. */
export function createSite(folder, tool, skills, source) {
  const [cwd, home, temporary] = ["project", "home", "tmp"].map((name) => join(folder, name));
  const env = { HOME: home, TMPDIR: temporary, PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", ...QUIET };
  for (const path of [cwd, home, temporary]) mkdirSync(path, { recursive: true });
  execFileSync("git", ["init", "--quiet"], { cwd, env });
  for (const { id, files } of skills)
    for (const [path, text] of Object.entries(files)) write(join(cwd, source, id, path), text);
  // `skills` exits before a pipe has taken all of a long list.
  const outputFile = join(folder, "output");
  const run = (args, limitMs) => timed(NODE, withMemory([tool.bin, ...args]), { cwd, env, outputFile, limitMs });
  // It brings a peer's code into memory, and fills its compile cache, which stays.
  run(tool === KITBAG ? ["trust", "--yes"] : ["--version"]);
  return { tool, skills, cwd, home, env, run };
}

export const emptyCache = ({ home }) => remove(join(home, ".cache"));

export function undeliver({ tool, cwd }) {
  for (const path of [".claude", ...tool.leaves]) remove(join(cwd, path));
}

export function checkDelivered({ tool, skills, cwd }) {
  const kept = tool.rewritesFrontMatter ? bodyOf : (text) => text;
  for (const { id, files } of skills) {
    for (const [path, text] of Object.entries(files)) {
      if (kept(readFileSync(join(cwd, TARGET, id, path), "utf8")) !== kept(text))
        throw new Error(`${tool.name} did not deliver ${id}/${path} whole`);
    }
  }
}

export function checkListed({ tool, skills }, { stdout }) {
  const words = new Set(stripVTControlCharacters(stdout).split(/\s+/));
  const missing = skills.find(({ id }) => !words.has(id));
  if (missing) throw new Error(`${tool.name} did not list ${missing.id}`);
}

/** The hardest edit to notice: the size and the modification time stay as they were. Gives the new text. */
function editQuietly(path) {
  const { atime, mtime } = statSync(path);
  const was = readFileSync(path, "utf8");
  const text = was.replace("## ", "#! ");
  if (text === was) throw new Error(`${path} has no heading to edit`);
  writeFileSync(path, text);
  utimesSync(path, atime, mtime);
  return text;
}

/** Each edit comes after reruns like those that were timed. */
export function checkNoticesEdits({ tool, skills, cwd, run }) {
  const [source, copy] = [skills.at(-1), skills.at(-2)].map(({ id }) => `${id}/SKILL.md`);
  const edited = editQuietly(join(cwd, tool.source, source));
  run(tool.deliver);
  if (readFileSync(join(cwd, TARGET, source), "utf8") !== edited) throw new Error("An edited source was missed");
  run(tool.deliver);
  run(tool.deliver);
  editQuietly(join(cwd, TARGET, copy));
  if (!run(tool.deliver).stderr.includes(`${TARGET}/${copy}`)) throw new Error("An edited copy was missed");
}
