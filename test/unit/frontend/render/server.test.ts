// All that happens before a browser starts.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../../src/config/workspace.js";
import { evidenceFolder } from "../../../../src/evidence/folders.js";
import { renderEvidence } from "../../../../src/frontend/render/evidence.js";
import { lookForApp } from "../../../../src/frontend/render/find-app.js";
import { withServer } from "../../../../src/frontend/render/server.js";
import { trustRepository } from "../../../../src/trust.js";
import { renderFrontend } from "../../../../src/workflow/frontend/render.js";
import { page, renderBox, serverBox, viteApp } from "../../../support/render.js";
import { accept, codes } from "../../../support/sandbox.js";
import { expectEnded, pidsIn } from "../../../support/scripts.js";
import { executable, readTree, writeTree } from "../../../support/tree.js";

const render = (box, options) => renderFrontend({ ...box.options, trust: true, ...options });
const commandBox = (command, operator) => renderBox({}, { frontend: { command }, operator });

function serve(box, work) {
  const workspace = box.workspace();
  const signal = new AbortController().signal;
  return withServer({ workspace, app: lookForApp(workspace), firstRoute: "/", signal, onEnded: () => undefined }, work);
}

test("work starts once the server has stopped saying 503, and its family ends though the work fails", async () => {
  const box = serverBox("response.writeHead(turn < 3 ? 503 : 404).end()");
  await expect(serve(box, () => Promise.reject(new Error(box.file("asked"))))).rejects.toThrow(/^\/\n\/\n\/\n$/);
  await expectEnded(await pidsIn(box));
});

test("a server gets the time to remove its lock, though its shell goes at once", async () => {
  const tidy = 'process.once("SIGTERM", () => setTimeout(() => process.exit(writeFileSync("../tidied", "yes")), 100));';
  const box = serverBox(`${tidy} response.end()`);
  await serve(box, accept);
  expect(box.file("tidied")).toBe("yes");
});

test("a server that exits fails the render with its last output, and had telemetry off", async () => {
  const box = commandBox(
    'echo "$HOST $NEXT_TELEMETRY_DISABLED$NUXT_TELEMETRY_DISABLED$ASTRO_TELEMETRY_DISABLED" >&2; exit 3',
  );
  const failure = { status: "failed", reason: "The server exited with 3" };
  expect(await render(box)).toMatchObject({ ...failure, server: { output: "127.0.0.1 111" } });
  expect(await renderEvidence(box.workspace())).toMatchObject({ ...failure, passed: false });
});

test("a server that never answers fails the render, and its family ends", async () => {
  const box = serverBox("", { timeoutSeconds: 2 });
  const { status, reason, server } = await render(box);
  expect([status, server.output]).toEqual(["failed", "listening"]);
  expect(reason).toMatch(/^The server did not answer at http:\/\/127.0.0.1:\d+\/ within 2 s$/);
  await expectEnded(await pidsIn(box));
});

test.each([
  ["no browser", () => renderBox({ "index.html": page() }), "bin/chromium", /apt-get install chromium/],
  ["no node_modules", () => renderBox(viteApp()), "project/node_modules", /npm install/],
  ["no app", () => renderBox({}), "nothing", /"command"/],
  ["an ignored app", () => renderBox({ ".gitignore": "site", "site/index.html": "" }), "nothing", /builds and serves/],
  ["a dev server that runs", () => commandBox("echo Another astro dev server is running; false"), "nothing", /^Stop/],
])("with %s a render is unavailable, and says the fix", async (_, make, removed, hint) => {
  const box = make();
  rmSync(join(box.root, removed), { recursive: true, force: true });
  const expected = { status: "unavailable", hint: expect.stringMatching(hint) };
  const result = await render(box);
  expect([result, codes(result.diagnostics)]).toMatchObject([expected, ["RENDER_UNAVAILABLE"]]);
  expect(await renderEvidence(box.workspace())).toMatchObject({ ...expected, passed: false });
});

test("a browser that does not start makes it unavailable, and the server ends", async () => {
  const box = serverBox("response.end(page)");
  writeTree(box.bin, { chromium: executable("#!/bin/sh\necho libnss3.so is missing >&2; exit 127") });
  expect(await render(box)).toMatchObject({ status: "unavailable", reason: expect.stringContaining("did not start") });
  await expectEnded(await pidsIn(box));
});

test("a command is accepted as it stands, and nothing runs or is stored before", async () => {
  const box = commandBox("echo one > ../ran");
  const untrusted = { trust: false };
  await expect(render(box, untrusted)).rejects.toMatchObject({ code: "REPOSITORY_UNTRUSTED" });
  expect([box.file("ran"), readTree(box.home)]).toEqual([undefined, {}]);
  const { requests } = await trustRepository({ ...box.options, confirm: accept });
  expect(requests).toMatchObject([{ kind: "render", summary: "`kitbag frontend render` runs echo one > ../ran" }]);
  await render(box, untrusted);
  expect(box.file("ran")).toBe("one\n");

  box.write({ "kitbag.json": JSON.stringify({ frontend: { command: "echo two > ../ran" } }) });
  const declined = render(box, { ...untrusted, confirmTrust: async () => false });
  await expect(declined).rejects.toMatchObject({ code: "APP_UNTRUSTED" });
  expect(box.file("ran")).toBe("one\n");
  await render(box, { ...untrusted, confirmTrust: accept });
  expect(box.file("ran")).toBe("two\n");
});

test("a clone's earlier trust does not cover a dev server that it gains", async () => {
  const box = renderBox({});
  box.git(box.project, "remote", "add", "origin", box.root);
  await trustRepository({ ...box.options, confirm: accept });
  box.write(viteApp());
  await expect(render(box, { trust: false })).rejects.toMatchObject({ code: "APP_UNTRUSTED" });
});

test.each([
  ["deny", accept, "APP_DENIED"],
  ["ask", undefined, "NOT_CONFIRMED"],
  ["ask", accept, "ran"],
])("policy.shell at %s, case %#", async (shell, confirm, outcome) => {
  const box = commandBox("printf ran > ../ran", { policy: { shell } });
  const { code } = await render(box, { confirm }).catch((error) => error);
  expect([code, box.file("ran")].filter(Boolean)).toEqual([outcome]);
});

test("a repository can neither choose the browser nor excuse a rule of axe", () => {
  const box = renderBox({}, { frontend: { browser: "/bin/sh", advisoryAxeRules: ["image-alt"] } });
  expect(codes(openWorkspace(box.options).diagnostics)).toEqual(["SETTING_IGNORED", "SETTING_IGNORED"]);
});

test("three renders are kept, old ones of any worktree go, and a newer record is an error", async () => {
  const box = renderBox({});
  const folder = evidenceFolder(box.workspace(), "render");
  const other = join(folder, "../../other/render");
  const [abandoned, underWay] = [2 * 24 * 3600_000, 0].map(
    (age) => `${String(Date.now() - age).padStart(15, "0")}-00000000`,
  );
  for (const name of [abandoned, underWay]) mkdirSync(join(other, name), { recursive: true });
  expect(await renderEvidence(box.workspace())).toMatchObject({ status: "missing" });
  const ids = [];
  while (ids.length < 4) ids.push((await render(box)).id);
  expect([readdirSync(folder), readdirSync(other)]).toEqual([ids.slice(1), [underWay]]);
  writeFileSync(join(folder, ids[3], "render.json"), '{"version": 2}');
  await expect(renderEvidence(box.workspace())).rejects.toMatchObject({ code: "RENDER_NEWER" });
});
