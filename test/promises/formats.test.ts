// Holds the tables of docs/compatibility.md against the source, the newest record, and what a bad file does.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fakeHost } from "../support/agent.js";
import { thoroughTest } from "../support/depth.js";
import { accept, CHECKOUT } from "../support/sandbox.js";
import { builtLibrary } from "./cli.js";
import { releases, restore } from "./releases.js";
import { BASH_CALL, runHook, upgradePrograms } from "./stories.js";

const [, SECTION] = readFileSync(join(CHECKOUT, "docs/compatibility.md"), "utf8").split(/^## (?:Stored|Changing) /m);
const spans = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, span]) => span);
const FORMATS = SECTION.match(/^\| `.*/gm).flatMap((row) => {
  const [names, place, , code] = row.split("|").slice(1, -1);
  const start = { State: "state/kitbag/", "The project": "project/" }[place.trim()] ?? "/";
  return spans(names).map((name) => {
    const path = `${start}${name}`.replaceAll(".", "\\.").replaceAll("*", "[^/]+");
    return { name, pattern: new RegExp(name.endsWith("/") ? path : `${path}$`), code: code && spans(code).join() };
  });
});

const { stored } = releases().at(-1);
const PATHS = Object.keys(stored.files);

// Only before a release, so that the version can be raised while the work goes on.
thoroughTest("this version is recorded: run `node scripts/record-release.mjs`", () => {
  const { version } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
  expect(releases().map((release) => release.version)).toContain(version);
});

test("the newest record has a file of each format in the docs", () => {
  expect(FORMATS.filter(({ pattern }) => !PATHS.some((path) => pattern.test(path)))).toEqual([]);
});

test("each file that kitbag keeps, and each format in the source, is in the docs", () => {
  const kept = PATHS.filter((path) => /\/state\/kitbag\/|\/packages\/\.|\/\.kitbag[-/][^/]+\.json$/.test(path));
  expect(kept.filter((path) => !FORMATS.some(({ pattern }) => pattern.test(path)))).toEqual([]);
  const codes = readdirSync(join(CHECKOUT, "src"), { recursive: true })
    .filter((path) => path.endsWith(".ts"))
    .flatMap((path) => [...readFileSync(join(CHECKOUT, "src", path), "utf8").matchAll(/code: "(\w+)",\s+version:/g)]);
  expect(codes.length).toBeGreaterThan(15);
  expect(codes.map(([, code]) => code).filter((code) => !spans(SECTION).includes(code))).toEqual([]);
});

const kitbag = builtLibrary();
const library = (options) => kitbag.openLibrary(options);
const plan = (options) => kitbag.prepare({ ...options, hosts: ["claude"], dryRun: true });
const program = (command) => async (_, box) => {
  upgradePrograms(box);
  const { stdout, stderr } = await runHook(box, command, BASH_CALL);
  return { diagnostics: [{ code: "", severity: "error", message: stdout + stderr }] };
};

/** For each format with a version, something that a user does which needs the file. */
const READERS = {
  "kitbag.json": library,
  "config.json": library,
  "kitbag.lock": plan,
  ".kitbag/prepared.json": plan,
  ".kitbag/verify.toml": (options) => kitbag.verify({ ...options, dryRun: true }),
  ".kitbag/workflows.toml": (options) => kitbag.startWorkflow({ ...options, kind: "hotfix", task: "A", dryRun: true }),
  "frontend-waivers.toml": (options) => kitbag.checkFrontend({ ...options, paths: ["brand"] }),
  ".kitbag-delivered.json": plan,
  ".kitbag-onboarded.json": (options) => kitbag.onboard({ ...options, host: "pi", ids: ["tidy"], dryRun: true }),
  ".git/kitbag.json": kitbag.listPackages,
  ".projects/*.json": (options) => kitbag.prunePackages({ ...options, dryRun: true }),
  "trust.json": library,
  "catalogs.lock": library,
  "prepared.json": (options) => plan({ ...options, global: true }),
  "stowed.json": (options) => kitbag.unstow({ ...options, dryRun: true }),
  "taken-from-air/*.json": plan,
  "journal.jsonl": kitbag.readJournal,
  "journal.previous.jsonl": kitbag.readJournal,
  "scripts/*/run.json": (options) =>
    kitbag.runScript({ ...options, skill: "notes", name: "gather", args: ["checkout"], resume: true, confirm: accept }),
  "history/*/run.json": (options) => kitbag.undo({ ...options, dryRun: true }),
  "worktrees/*/workflows/*.json": kitbag.listWorkflows,
  "worktrees/*/verify/*.json": kitbag.freshEvidence,
  "worktrees/*/render/*/render.json": kitbag.reviewFrontend,
  "worktrees/*/visual/*.json": kitbag.reviewFrontend,
  "worktrees/*/artifacts/artifacts.json": kitbag.listArtifacts,
  "worktrees/*/stats/events.jsonl": kitbag.workflowStats,
  // Last, since these change the tree that the evidence above is about.
  ".kitbag-hook.json": program("node .claude/hooks/kitbag-run.mjs guard PreToolUse 0"),
  ".kitbag-server.json": program("node .codex/servers/db/.kitbag-launch.mjs"),
};

const SPOILERS = {
  newer: (text) => text.replace(/("version": |"format":|schema_version = )\d+/, "$1999"),
  damaged: (text) => `}{\n${text}`,
};

test("a newer or damaged file of each format is named, and is left as it is", async () => {
  const box = restore(stored);
  await fakeHost(box, []);
  const versioned = FORMATS.filter(({ code }) => code !== undefined);
  expect(versioned.map(({ name }) => name).sort()).toEqual(Object.keys(READERS).sort());
  for (const [name, read] of Object.entries(READERS)) {
    const { pattern, code } = versioned.find((format) => format.name === name);
    const files = box.paths.filter((path) => pattern.test(path)).map((path) => join(box.root, path));
    const texts = files.map((file) => readFileSync(file, "utf8"));
    for (const [fault, spoil] of Object.entries(SPOILERS)) {
      for (const [index, file] of files.entries()) writeFileSync(file, spoil(texts[index]));
      const { diagnostics } = await read(box.options, box).catch((error) => ({
        diagnostics: [{ severity: "error", ...error, message: error.message }],
      }));
      const naming = diagnostics.filter(({ path, message }) =>
        files.some((file) => `${path} ${message}`.includes(file)),
      );
      // The stats only inform, so they go on without a damaged line.
      const severity = fault === "damaged" && code === "STATS" ? "warning" : "error";
      const expected = { severity, code: expect.stringMatching(`^(${code}|TOML_INVALID|JSON_INVALID)`) };
      expect.soft(naming[0] ?? diagnostics, `${fault} ${name}`).toMatchObject(expected);
      expect.soft(files.map((file) => readFileSync(file, "utf8"))).toEqual(texts.map(spoil));
    }
    for (const [index, file] of files.entries()) writeFileSync(file, texts[index]);
  }
});
