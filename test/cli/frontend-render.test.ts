import { appendFileSync, cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { descendants } from "../../src/base/process-tree.js";
import { renderEvidence } from "../../src/frontend/render/evidence.js";
import { processesOf } from "../support/processes.js";
import { browserTest, page, renderBox, serverBox, thoroughBrowserTest, viteApp } from "../support/render.js";
import { CHECKOUT, run } from "../support/sandbox.js";
import { expectEnded, pidsIn } from "../support/scripts.js";
import { executable, tempTree, writeTree } from "../support/tree.js";

browserTest("a Vite app is trusted, rendered and opened, leaves nothing behind, and its pass is bound", async () => {
  const [box, TMPDIR] = [renderBox(viteApp()), tempTree()];
  writeTree(box.bin, { "xdg-open": executable(`#!/bin/sh\nprintf %s "$1" > '${box.root}/opened'`) });
  expect((await box.kitbag("trust", "--yes")).stdout).toContain('`kitbag frontend render` runs vite --host "$HOST"');
  const { status, stdout } = await box.kitbag("frontend", "render", "--open", { env: { TMPDIR } });
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/^\/ {2}ok\n\n3 screenshots in .*no blocking problem.\n$/s),
  ]);
  const { passed, report } = await renderEvidence(box.workspace());
  expect([passed, box.file("opened")]).toEqual([true, pathToFileURL(report.contactSheet).href]);
  await expectEnded(processesOf(box.root, TMPDIR));
  expect(readdirSync(TMPDIR).filter((name) => !name.includes("compile-cache"))).toEqual([]);
  expect(readdirSync(box.home, { recursive: true }).filter((path) => /chrom|dconf/i.test(path))).toEqual([]);

  const evidence = () => renderEvidence(box.workspace());
  box.write({ "src/style.css": "" });
  expect(await evidence()).toMatchObject({ passed: false, status: "stale" });
  box.write({ "src/style.css": viteApp()["src/style.css"] });
  expect(await evidence()).toMatchObject({ passed: true });
  appendFileSync(report.screenshots[0].path, "x");
  expect(await evidence()).toMatchObject({ passed: false, status: "damaged" });
  writeTree(box.home, { ".config/kitbag/config.json": JSON.stringify({ frontend: { routes: ["/a"] } }) });
  expect(await evidence()).toMatchObject({ passed: false, status: "stale" });
});

for (const [signal, runs] of [
  ["SIGINT", browserTest],
  ["SIGTERM", thoroughBrowserTest],
  ["SIGKILL", thoroughBrowserTest],
]) {
  runs(`${signal} ends the server, its grandchild and the browser, and leaves no evidence`, async () => {
    const [box, TMPDIR, children] = [serverBox("if (turn === 1) response.end(page)"), tempTree(), []];
    const ending = box.kitbag("frontend", "render", "--trust", {
      env: { TMPDIR },
      started: (one) => children.push(one),
    });
    await expect.poll(() => box.file("asked"), { timeout: 100_000 }).toMatch(/\n.*\n/);
    const [family, browser, [, , grandchild]] = [descendants(children[0].pid), processesOf(TMPDIR), await pidsIn(box)];
    expect([family.includes(grandchild), browser.length > 0]).toEqual([true, true]);
    children[0].kill(signal);
    expect(await ending).toMatchObject({ signal, stdout: "" });
    // After kill -9 only a watchdog is left, which knows the server's group and nothing else.
    if (signal === "SIGKILL") process.kill(grandchild);
    await expectEnded([...family, ...browser, ...processesOf(box.root, TMPDIR)]);
    expect(await renderEvidence(box.workspace())).toMatchObject({ status: "missing" });
  });
}

test("installed without its optional packages, a render is unavailable", async () => {
  const box = renderBox({ "index.html": page() });
  const filter = (path) => !path.endsWith(".js");
  cpSync(join(CHECKOUT, "dist/lib"), join(box.root, "kitbag/dist/lib"), { recursive: true, filter });
  const args = [join(box.root, "kitbag/dist/lib/bin.cjs"), "frontend", "render", "--trust", "--json"];
  const { status, stdout } = await run(process.execPath, args, box.options);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    { status: "unavailable", hint: expect.stringContaining("--include=optional") },
  ]);
});
