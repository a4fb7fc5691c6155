import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { faultOf, INCOMPLETE } from "../support/command-line.js";
import { thoroughTest } from "../support/depth.js";
import { thoroughBrowserTest } from "../support/render.js";
import { CHECKOUT, run } from "../support/sandbox.js";
import { blocksOf, commandsIn, PAGES, pageAt, SHELLS } from "./pages.js";
import { NOT_RUN, SCENES, stage } from "./scenes.js";

const ALWAYS = ["README.md", "docs/concepts.md", "docs/air.md", "docs/zirv.md", "docs/npx-skills.md"];

/** The pages whose transcripts are not reproduced. */
const ABRIDGED = { "docs/workflows.md": "leaves out lines and the agent's work; test/hosts runs such a bugfix" };

// A reader answers these commands' question on a terminal.
const SAYING_YES = `kitbag() {
  case $1 in add|update|trust|stow|onboard) command kitbag "$@" --yes;; *) command kitbag "$@";; esac
}`;

/** Runs the line as a reader would, and gives all that it printed. */
async function type(box, line) {
  const { status, stdout } = await run("sh", ["-c", `${SAYING_YES}\nexec 2>&1\n${line}`], box.options);
  expect(status, `${line}\n${stdout}`).toBe(0);
  return stdout;
}

const commandsOf = (page, ...languages) => blocksOf(page, ...languages).flatMap(commandsIn);
const runs = (line) => !NOT_RUN.some(([pattern]) => pattern.test(line));

async function faultsIn(lines, excused) {
  return (await Promise.all([...new Set(lines)].map((line) => faultOf(line, excused)))).flat();
}

test("every kitbag command in a block parses, whole", async () => {
  const lines = PAGES.flatMap((page) => commandsOf(page, ...SHELLS, "console")).flatMap((line) =>
    [...line.matchAll(/(?:^|[|&(] ?|-- )kitbag (.+?)(?= [>|&]|\)|$)/g)].map(([, words]) => words),
  );
  expect(lines.length).toBeGreaterThan(100);
  expect(await faultsIn(lines)).toEqual([]);
  expect(await faultsIn(["load", "list --ful", "export review", "workflow"])).toHaveLength(4);
});

test("every kitbag command and flag in the prose exists", async () => {
  const lines = PAGES.flatMap((page) => page.nodes("inlineCode"))
    .flatMap(({ value }) => /^kitbag (.+)/s.exec(value)?.[1] ?? [])
    .map((line) => line.replace(/<[^>]+>/g, "x").replace(/ (…|\\?\| .*)$/, ""));
  expect(lines.length).toBeGreaterThan(100);
  // Prose also names a group with no command, and a flag with no value.
  expect(await faultsIn(lines, [...INCOMPLETE, "commander.help", "commander.optionMissingArgument"])).toEqual([]);
});

test("each exception and scene is still needed", () => {
  const lines = PAGES.flatMap((page) => commandsOf(page, ...SHELLS));
  expect(NOT_RUN.filter(([pattern]) => !lines.some((line) => pattern.test(line)))).toEqual([]);
  expect(Object.keys(SCENES).filter((path) => !commandsOf(pageAt(path), ...SHELLS).some(runs))).toEqual([]);
  const withTranscripts = PAGES.filter((page) => blocksOf(page, "console").length > 0).map(({ path }) => path);
  expect(withTranscripts).toEqual(["README.md", ...Object.keys(ABRIDGED)]);
});

for (const page of PAGES) {
  const lines = commandsOf(page, ...SHELLS).filter(runs);
  if (lines.length === 0) continue;
  const scene = SCENES[page.path] ?? {};
  const sampled = scene.browser ? thoroughBrowserTest : thoroughTest;
  (ALWAYS.includes(page.path) ? test : sampled)(`the commands of ${page.path} succeed, in order`, async () => {
    const box = await stage(scene);
    for (const line of [...(scene.before ?? []), ...lines]) await type(box, line);
  });
}

test("the README's transcript is what kitbag prints (`vitest -u` rewrites it)", async () => {
  const readme = pageAt("README.md");
  const [block] = blocksOf(readme, "console");
  const box = await stage({ beside: SCENES["README.md"].beside });
  let transcript = "";
  for (const line of commandsIn(block)) transcript += `$ ${line}\n${await type(box, line)}`;
  await expect(readme.text.replace(block.value, () => transcript.trimEnd())).toMatchFileSnapshot(
    join(CHECKOUT, readme.path),
  );
});

test("CI runs the README's test command", () => {
  const read = (path) => readFileSync(join(CHECKOUT, path), "utf8");
  expect(pageAt("README.md").text).toContain("`npm test`");
  expect(read(".ci/run")).toMatch(/^npm test$/m);
  expect(read(".github/workflows/ci.yml")).toMatch(/^ +- run: \.ci\/run$/m);
});
