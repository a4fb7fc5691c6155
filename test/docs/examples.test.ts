import { basename, join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parseJsonc } from "../../src/base/jsonc.js";
import { thoroughTest } from "../support/depth.js";
import { BUILT_INS, CHECKOUT, codes, run } from "../support/sandbox.js";
import { link, writeTree } from "../support/tree.js";
import { blocksOf, PAGES, SHELLS } from "./pages.js";
import { CATALOG, stage } from "./scenes.js";

const blocksIn = (...languages) => PAGES.flatMap((page) => blocksOf(page, ...languages));

/** The examples that are no file of kitbag's, and no program, by their start. */
const NOT_CHECKED = [
  [/^{\s+"repeated"|^{ "findings"/, "a model's reply"],
  [/^\[mcp_servers\./, "Codex's own settings"],
  [/^{\n {2}workflow: /, "the outline of an object"],
];
const isChecked = ({ value }) => !NOT_CHECKED.some(([start]) => start.test(value));

const ENV = { KITBAG_TRUST: "1", ...BUILT_INS };

/** The codes from a command that reads the file. */
async function faultsOf(files, ...command) {
  const box = await stage({ ...files, env: ENV });
  return codes((await box.json(...command)).diagnostics);
}

function inCatalog(name, text) {
  const remotes = ["acme/agents", "acme/agent-kit"].filter((remote) => text.includes(remote));
  const project = { ...CATALOG, "local/": "", "shared/": "", [name]: text };
  // Only `resolve` fetches what a manifest names.
  return faultsOf({ project, remotes }, name === "air.json" ? "resolve" : "validate");
}

/** By file name. Each gives what kitbag says against that text. */
const READERS = {
  // `context` reads the settings, and none of the packages that they name.
  "kitbag.json": (name, text) => faultsOf({ project: { [name]: text } }, "context"),
  "config.json": (_, text) => faultsOf({ home: { ".config/kitbag/config.json": text } }, "context"),
  "verify.toml": (name, text) => faultsOf({ project: { [name]: text } }, "verify", "--dry-run"),
  "workflows.toml": (name, text) =>
    faultsOf({ project: { [name]: text } }, "workflow start", "--dry-run", parseToml(text).kinds[0].id, "A task"),
  "frontend-waivers.toml": (name, text) =>
    faultsOf(
      { project: { [name]: text, "src/brand/type.css": "body { font-family: Inter }" } },
      "frontend check",
      "--all",
    ),
  ...Object.fromEntries(Object.keys(CATALOG).map((path) => [basename(path), inCatalog])),
};

test("every block is of a kind that these tests know", () => {
  const text = [null, "text", "md", "yaml", "js"];
  const known = [...text, ...SHELLS, "console", "json", "jsonc", "toml", "ts"];
  const blocks = PAGES.flatMap((page) => page.nodes("code"));
  expect(blocks.filter(({ lang }) => !known.includes(lang)).map(({ place }) => place)).toEqual([]);
  expect(NOT_CHECKED.filter(([start]) => !blocks.some(({ value }) => start.test(value)))).toEqual([]);
});

for (const block of blocksIn("json", "jsonc", "toml")) {
  const { lang, meta, value, place } = block;
  const name = /^file=(\S+)/.exec(meta ?? "")?.[1] ?? /^(?:\/\/|#) (\S+)\n/.exec(value)?.[1] ?? "";
  const read = READERS[basename(name)];

  test(`${place} is ${lang}, and names its file`, () => {
    expect(lang === "toml" ? parseToml(value) : parseJsonc(value, place)).toBeTypeOf("object");
    expect(read !== undefined, "Name the example's file, as CONTRIBUTING.md says").toBe(isChecked(block));
  });

  if (!read) continue;
  (place.startsWith("docs/settings.md") ? test : thoroughTest)(`${place} is a valid ${name}`, async () => {
    expect(await read(name, value)).toEqual([]);
  });
}

thoroughTest.each([
  ["kitbag.json", '{ "permits": { "limit": 2 } }', "SETTING_IGNORED"],
  ["config.json", '{ "permit": 2 }', "SETTING_UNKNOWN"],
  [".kitbag/verify.toml", "schema_version = 1\n[[checks]]", "CHECKS_INVALID"],
  [".kitbag/workflows.toml", 'schema_version = 1\n[[kinds]]\nid = "a"', "KINDS_INVALID"],
  [".kitbag/frontend-waivers.toml", "schema_version = 1\n[[waivers]]", "WAIVERS_INVALID"],
  ["hooks/no-force-push/HOOK.json", "{}", "HOOK_INVALID"],
  ["air.json", '{ "skills": 1 }', "MANIFEST_INVALID"],
])("a wrong %s would be noticed", async (name, text, code) => {
  expect(await READERS[basename(name)](name, text)).toContain(code);
});

test("the TypeScript examples compile against the built types, and run", async () => {
  const examples = blocksIn("ts").filter(isChecked);
  expect(examples).not.toEqual([]);
  const names = examples.map(({ place }) => place.replace(/\W/g, "-"));
  const box = await stage({ project: CATALOG, remotes: ["obra/superpowers"], env: ENV });
  writeTree(box.root, {
    "node_modules/kitbag": link(CHECKOUT),
    ...Object.fromEntries(examples.map(({ value }, index) => [`${names[index]}.mts`, value])),
  });
  const tsc = [join(CHECKOUT, "node_modules/typescript/bin/tsc"), "--strict", "--module", "nodenext"];
  const files = names.map((name) => `../${name}.mts`);
  expect(
    await run("node", [...tsc, "--target", "es2022", "--skipDefaultLibCheck", ...files], box.options),
  ).toMatchObject({
    status: 0,
    stdout: "",
  });
  for (const name of names) {
    expect(await run("node", [`../${name}.mjs`], box.options), name).toMatchObject({ status: 0, stderr: "" });
  }
});
