import { expect, test } from "vitest";
import { NO_ALT, OPERATOR_WAIVERS, UNPARSABLE, WAIVERS, waiversToml } from "../support/frontend-check.js";
import { CHECKOUT, run } from "../support/sandbox.js";
import { writeTree } from "../support/tree.js";
import { worktree } from "../support/worktree.js";

const INTER = "a { font-family: Inter }\n";

test("a change fails on a blocking finding, and passes once the operator waives it", async () => {
  const box = worktree({ "old.html": NO_ALT });
  const check = (...args) => box.kitbag("frontend", "check", ...args);
  expect(await check()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^No frontend file has changed.*--all/),
  });
  expect(await check("src")).toMatchObject({ status: 2, stderr: expect.stringContaining("check --path src") });

  box.write({
    ...Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`src/a${at + 10}.css`, INTER])),
    "src/z.html": `\n${NO_ALT}`,
    [WAIVERS]: waiversToml(["a11y/image-alt", "src/**"]),
  });
  const { status, stdout, stderr } = await check({ cwd: box.at("src") });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/frontend-waivers.toml:2: Not applied: only the operator/),
  ]);
  expect(stdout.replace(/^(\w+ {2}\S+ {2}| {2}Fix: )\w.*/gm, "$1…")).toBe(`blocking  a11y/image-alt  …
  z.html:2  ${NO_ALT.trim()}
  Fix: …

advisory  craft/overused-font  …
  a10.css:1  font-family: Inter
  a11.css:1  font-family: Inter
  a12.css:1  font-family: Inter
  …and 47 more in 47 files; --full lists them.
  Fix: …

Failed: 51 findings (1 blocking, 50 advisory) in 51 changed files.
`);

  writeTree(box.home, { [OPERATOR_WAIVERS]: waiversToml(["a11y/image-alt", box.at("src/z.html")]) });
  expect(await check("--full")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/a59\.css:1 .*waived {2}a11y\/image-alt {2}src\/z\.html:2 {2}Meant.*Passed/s),
  });
});

test("the active workflow's base keeps a commit on the trunk in the change", async () => {
  const box = worktree({ "old.html": NO_ALT });
  await box.kitbag("workflow", "start", "bugfix", "Fix the total");
  box.write({ "new.html": NO_ALT });
  box.commit();
  expect(await box.json("frontend check")).toMatchObject({
    status: 1,
    base: box.base,
    findings: [
      { rule: "a11y/image-alt", severity: "blocking", path: "new.html", line: 1, waived: false, changed: true },
    ],
    diagnostics: [],
  });
});

test("SARIF has waived findings as suppressions, and says when a file was not checked", async () => {
  const box = worktree();
  box.write({
    "a b.css": INTER,
    "b.css": INTER,
    "c.tsx": UNPARSABLE,
    [WAIVERS]: waiversToml(["craft/overused-font", "b.css"]),
  });
  const { status, stdout } = await box.kitbag(
    "frontend",
    "check",
    "--sarif",
    "--path",
    "a b.css",
    "b.css",
    "--path",
    "c.tsx",
  );
  const [{ tool, results, invocations }] = JSON.parse(stdout).runs;
  const at = (uri) => [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: expect.any(Number) } } }];
  expect({ status, results, invocations }).toMatchObject({
    status: 1,
    results: [
      { level: "warning", locations: at("a%20b.css"), suppressions: [] },
      { locations: at("b.css"), suppressions: [{ kind: "external", justification: "Meant" }] },
    ],
    invocations: [
      { executionSuccessful: false, toolExecutionNotifications: [{ level: "error", locations: at("c.tsx") }] },
    ],
  });
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe("craft/overused-font");
});

test("the built program and the built library parse every syntax alike", async () => {
  const box = worktree();
  const image = '<img src={a} width="1" height="1" />';
  box.write({
    "a.astro": `---\nconst a: string = "";\n---\n${image}`,
    "a.html": NO_ALT,
    "a.svelte": `<script lang="ts">let a: string;</script>\n${image}`,
    "a.tsx": `export default (a: string) => ${image};`,
    "a.vue": `<template>\n${NO_ALT}</template>`,
    "b.css": INTER,
    "b.less": `@a: 1;\n${INTER}`,
    "b.scss": `// Note\n${INTER}`,
  });
  const { status, ...printed } = await box.json("frontend check", "--all");
  expect([status, ...printed.findings.map(({ path, line }) => `${path}:${line}`)].join(" ")).toBe(
    "1 a.astro:4 a.html:1 a.svelte:2 a.tsx:1 a.vue:2 b.css:1 b.less:2 b.scss:2",
  );
  const script = `const { checkFrontend, frontendSarif } = await import(${JSON.stringify(`${CHECKOUT}dist/lib/index.js`)});
    const result = await checkFrontend({ all: true });
    console.log(JSON.stringify([result, (await frontendSarif(result)).runs[0].results.length]));`;
  const { stdout } = await run(process.execPath, ["--input-type=module", "-e", script], box.options);
  expect(JSON.parse(stdout)).toEqual([printed, 8]);
});
