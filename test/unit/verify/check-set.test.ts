import { join } from "node:path";
import { expect, test } from "vitest";
import { toDiagnostic } from "../../../src/base/errors.js";
import { readCheckSet } from "../../../src/verify/check-set.js";
import { changedChecks, covers } from "../../../src/verify/choose.js";
import { excerptOf, outputKeeper } from "../../../src/verify/output.js";
import { CHECKS_FILE, checksToml } from "../../support/checks.js";
import { codes } from "../../support/sandbox.js";
import { link, tempTree } from "../../support/tree.js";

function read(files, project = "") {
  const repositoryRoot = tempTree(files);
  return readCheckSet({ root: join(repositoryRoot, project), repositoryRoot });
}

function faultIn(files) {
  try {
    return read(files);
  } catch (error) {
    return toDiagnostic(error);
  }
}

const commandsIn = (files, project) => read(files, project).checks.map(({ command }) => command);
const withScripts = (scripts, rest) => ({ "package.json": JSON.stringify({ scripts, ...rest }) });
const HEAD = 'schema_version = 1\n\n[[checks]]\nid = "a"\nkind = "unit"\ncommand = "true"\n';

test("a file gives its checks with their defaults, however it was saved", () => {
  const text = `${HEAD}[[checks]]\nid = "b"\nkind = "lint"\ncommand = """\none\ntwo\n"""\npaths = ["src"]\nchanged = false\nfinal_check = false\ntimeout_secs = 5\n`;
  for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
    expect(read({ ".zirv/verify.toml": saved, ...withScripts({ test: "jest" }) }).checks).toEqual([
      { id: "a", kind: "unit", command: "true", paths: [], changed: true, final: true, timeoutSeconds: 600 },
      { id: "b", kind: "lint", command: "one\ntwo", paths: ["src"], changed: false, final: false, timeoutSeconds: 5 },
    ]);
  }
});

test.each([
  [`${HEAD}timeout_sec = 5`, 7, /Unknown key "timeout_sec".*Did you mean timeout_secs/],
  [`${HEAD}timeout_secs = 0`, 7, /from 1 to 86400/],
  [`${HEAD}timeout_secs = "5"`, 7, /whole number/],
  [`${HEAD}changed = "no"`, 7, /true or false/],
  [`${HEAD}paths = "src"`, 7, /must be a list/],
  [`${HEAD}paths = ["../other"]`, 7, /within the project/],
  [`${HEAD}\n[[checks]]\nid = "b"\nkind = "unit"`, 8, /has no command.*Add command/],
  [`${HEAD}\n[[checks]]\nkind = "unit"\nid = "a"\ncommand = "x"`, 10, /Two checks have the id "a"/],
  [HEAD.replace('"a"', '"Unit Tests"'), 4, /lowercase/],
  [HEAD.replace('"unit"', '"test"'), 5, /one of format, lint, unit/],
  [HEAD.replace('"true"', '" # later"'), 6, /a shell command/],
  [HEAD.replace('"true"', '"true'), 6, /Not valid TOML/],
  [HEAD.replace("[[checks]]", "[checks]"), 3, /\[\[checks\]\]/],
  [HEAD.replace("[[checks]]", "[[check]]"), 3, /Did you mean checks/],
  [HEAD.replace("= 1", "= 2\nlater = true"), 1, /schema_version 2.*Upgrade/],
  ["", 1, /Start the file with: schema_version = 1/],
  ['schema_version = 1\nchecks = [\n{ id = "a", kind = "unit", command = "x" },\n{ id = "b" },\n]', 4, /has no kind/],
  [checksToml(Object.fromEntries(Array.from({ length: 33 }, (_, at) => [`c${at}`, "x"]))), 130, /more than 32/],
  [`${HEAD}#${"x".repeat(65_536)}`, undefined, /at most 65,536 bytes/],
])("fault %# names its line and its fix", (text, expectedLine, said) => {
  const { line, message, hint, path } = faultIn({ [CHECKS_FILE]: text });
  expect([line, path]).toEqual([expectedLine, expect.stringContaining(CHECKS_FILE)]);
  expect(`${message} ${hint}`).toMatch(said);
});

test("a link is refused; a second file and a no-break space are named", () => {
  for (const linked of [{ [CHECKS_FILE]: link("../real/verify.toml") }, { ".kitbag": link("real") }])
    expect(faultIn({ "real/verify.toml": HEAD, ...linked }).message).toMatch(/through a link/);
  expect(read({ [CHECKS_FILE]: `${HEAD}timeout_secs = 5000`, ".zirv/verify.toml": "" })).toMatchObject({
    checks: [{ timeoutSeconds: 5000 }],
    diagnostics: [{ code: "CHECKS_SHADOWED" }],
  });
  const pasted = HEAD.replace("true", "npm\u00a0test");
  expect(read({ [CHECKS_FILE]: pasted }).diagnostics).toMatchObject([{ code: "NO_BREAK_SPACE", line: 6 }]);
});

test.each([
  [{}, {}, "npm"],
  [{ "yarn.lock": "" }, {}, "yarn"],
  [{ "bun.lock": "" }, {}, "bun"],
  [{ "package-lock.json": "" }, { packageManager: "pnpm@9.1.0" }, "pnpm"],
  [{}, { packageManager: "touch x;@1" }, "npm"],
])("with %j and %j, scripts run with %s", (files, rest, manager) => {
  const scripts = { build: "tsc", test: "jest", "type-check": "tsc --noEmit", lint: "eslint .", dev: "vite" };
  expect(commandsIn({ ...files, ...withScripts(scripts, rest) })).toEqual([
    `${manager} run lint`,
    `${manager} run type-check`,
    `CI=true ${manager} run test`,
    `${manager} run build`,
  ]);
});

test("a project within a repository has its own manifest, the repository's lock, and the repository's file first", () => {
  const files = { "pnpm-lock.yaml": "", "web/package.json": '{"scripts":{"lint":"eslint"}}' };
  expect(commandsIn(files, "web")).toEqual(["pnpm run lint"]);
  expect(commandsIn({ ...files, [CHECKS_FILE]: HEAD }, "web")).toEqual(["true"]);
});

test.each([
  ['echo "Error: no test specified" && exit 1', []],
  ["echo no tests; exit 0", []],
  ["jest --watchAll", ["NPM_SCRIPT_WATCHES"]],
  ["tsc -w", ["NPM_SCRIPT_WATCHES"]],
  ["vitest watch", ["NPM_SCRIPT_WATCHES"]],
  ["npm run test:watch", ["NPM_SCRIPT_WATCHES"]],
  ["tsc && ng test", ["NPM_SCRIPT_WATCHES"]],
])("%s is no check", (script, warnings) => {
  const { checks, diagnostics } = read(withScripts({ test: script }));
  expect([checks, codes(diagnostics)]).toEqual([[], warnings]);
  expect(commandsIn(withScripts({ test: script, "test:ci": "jest" }))).toEqual(["CI=true npm run test:ci"]);
});

test("tests that only watch leave no checks, while a build that does leaves the rest", () => {
  expect(commandsIn(withScripts({ lint: "eslint", test: "jest --watch" }))).toEqual([]);
  expect(commandsIn(withScripts({ lint: "eslint", build: "tsc -w" }))).toEqual(["npm run lint"]);
});

test.each([
  "jest -w 2",
  "jest --watchAll=false",
  "ng test --no-watch",
  "node --test watch.test.js",
  "echo start && mocha",
  'echo "$(node test.js)" | grep ok',
])("%s is a check", (script) => {
  expect(commandsIn(withScripts({ test: script }))).toEqual(["CI=true npm run test"]);
});

test.each([
  [{ "Cargo.toml": "" }, ["cargo test --workspace"]],
  [
    { "Cargo.toml": "[workspace.lints.clippy]", "rustfmt.toml": "" },
    ["cargo fmt --all --check", "cargo clippy --workspace --all-targets", "cargo test --workspace"],
  ],
  [{ "go.mod": "", ...withScripts({ lint: "eslint" }) }, ["npm run lint", "go vet ./...", "go test ./..."]],
  [{ "pyproject.toml": '[project]\nname = "x" # "pytest" later' }, []],
  [{ "pyproject.toml": '[dependency-groups]\ndev = ["pytest>=8"]', ".venv/bin/pytest": "" }, [".venv/bin/pytest"]],
  [{ "pyproject.toml": '[tool.poetry.dev-dependencies]\npytest = "8"', "poetry.lock": "" }, ["poetry run pytest"]],
  [
    { "pyproject.toml": "[tool.ruff.lint]\n[tool.mypy]\n[tool.pytest.ini_options]", "uv.lock": "" },
    ["uv run ruff check", "uv run mypy .", "uv run pytest"],
  ],
])("%j gives %j", (files, commands) => {
  expect(commandsIn(files)).toEqual(commands);
});

test("a broken manifest is an error, and never fewer checks", () => {
  const { path, line } = faultIn({ "package.json": '{\n"scripts": {', "go.mod": "" });
  expect([path, line]).toEqual([expect.stringMatching(/package\.json$/), 2]);
});

test.each([
  ["src", "src/deep/a.ts", true],
  ["./src/", "src/a.ts", true],
  ["src", "src2/a.ts", false],
  ["Cargo.toml", "Cargo.toml", true],
  ["Cargo.toml", "crate/Cargo.toml", false],
  ["*.rs", "crate/src/a.rs", true],
  ["*.rs", "a.rst", false],
  ["src/**/*.ts", "src/a.ts", true],
  ["?.[x]", "é.[x]", true],
  [".", "a", true],
  [`${"*a".repeat(40)}b`, "a".repeat(200), false],
])("paths = [%j] and %s: %s", (entry, path, expected) => {
  expect(covers(entry, path)).toBe(expected);
});

test("--changed chooses by path, falls back to all, and is final only if it left out no final check", () => {
  const toml = (more) => checksToml({ always: "x", web: { command: "x", paths: ["web"] }, ...more });
  const choose = (more, paths) => {
    const { chosen, scope } = changedChecks(read({ [CHECKS_FILE]: toml(more) }).checks, paths);
    return [scope, ...chosen.map(({ id }) => id)];
  };
  const api = { api: { command: "x", paths: ["api"] } };
  expect(choose(api, ["web/a"])).toEqual(["changed", "always", "web"]);
  expect(choose(api, ["web/a", "api/b"])).toEqual(["final", "always", "web", "api"]);
  expect(choose(api, ["README.md"])).toEqual(["final", "always", "web", "api"]);
  expect(choose({ slow: { command: "x", changed: false } }, [])).toEqual(["changed", "always", "web"]);
  const notFinal = read({ [CHECKS_FILE]: checksToml({ a: { command: "x", final_check: false } }) }).checks;
  expect(changedChecks(notFinal, []).scope).toBe("changed");
});

test("output is bounded, and its excerpt has the end and the failures before it", () => {
  const keeper = outputKeeper();
  for (let piece = 0; piece < 2000; piece++) keeper.add(`${"x".repeat(999)}\n`);
  keeper.add(`\x1b[31mnot ok 7 - adds\x1b[0m\r\n${"ok\n".repeat(50)}10%\r100%\n`);
  expect(keeper.text()).toMatch(/^\[1,738,\d{3} earlier characters not kept\]\n/);
  expect(keeper.text().length).toBeLessThan(263_000);
  expect(excerptOf(keeper.text())).toBe(`not ok 7 - adds\n…\n${"ok\n".repeat(29)}100%`);
});
