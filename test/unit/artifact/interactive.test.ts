import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { presentArtifact } from "../../../src/artifact/present.js";
import { renderArtifact } from "../../../src/artifact/render.js";
import { ask } from "../../support/ask-server.js";
import { sandbox } from "../../support/sandbox.js";
import { link, writeTree } from "../../support/tree.js";

const policy = (present) => JSON.stringify({ policy: { present } });
const filled = (names) => Object.fromEntries(names.map((name) => [name, "x"]));

async function present(box, path, options) {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  await renderArtifact(path, box.options);
  const { signal } = controller;
  return presentArtifact(path, { ...box.options, interactive: true, approve: true, signal, ...options });
}

/** Which of the files beside the artifact a browser gets. */
async function servedOf(box, path, names) {
  const { url } = await present(box, path);
  const answers = await Promise.all(names.map((name) => ask(new URL(name, url).href)));
  return names.filter((_, at) => answers[at].status === 200);
}

test.each([
  [undefined, undefined, false, "PRESENT_UNAPPROVED"],
  [undefined, undefined, true, "interactive"],
  [undefined, "allow", false, "PRESENT_UNAPPROVED"],
  ["allow", undefined, false, "interactive"],
  ["allow", "ask", false, "PRESENT_UNAPPROVED"],
  ["allow", "deny", true, "PRESENT_DENIED"],
  ["deny", "allow", true, "PRESENT_DENIED"],
])("the operator says %s, the repository %s, approval is %s: %s", async (operator, repository, approve, outcome) => {
  const box = sandbox({
    home: { ".config/kitbag/config.json": policy(operator) },
    project: { "kitbag.json": policy(repository), "a.png": "x" },
  });
  const result = await present(box, "a.png", { approve, trust: true }).catch((error) => error);
  expect(result.method ?? result.code).toBe(outcome);
  expect(await presentArtifact("a.png", box.options)).toMatchObject({ method: "static", expiresAt: null });
});

const WANTED = ["index.html", "style.css", "js/app.js", "img/a.png", "data.json"];
const PRIVATE = ["secrets.json", "config.local.js", "private/a.png", "key.pem", "server.py", ".env"];
const IGNORE = "secrets.json\n*.local.js\nprivate/\n";

test.each([
  ["at the root", "", IGNORE],
  ["in a folder", "site/", IGNORE],
  ["that is itself ignored", "site/", `${IGNORE}index.html\n`],
  ["where all but a few files are ignored", "", "*\n!*/\n!style.css\n!app.js\n!/img/*\n!data.json\n"],
])("a page %s gets what it needs, and nothing that git ignores", async (_, folder, ignored) => {
  const files = filled([...WANTED, ...PRIVATE].map((name) => folder + name));
  const box = sandbox({ project: { ...files, ".gitignore": ignored, [`${folder}alias.json`]: link("secrets.json") } });
  expect(await servedOf(box, `${folder}index.html`, [...WANTED, ...PRIVATE, "alias.json"])).toEqual(WANTED);
});

test("a page in an ignored folder gets its parts, but no data", async () => {
  const names = ["index.html", "assets/app.js", "secrets.json", "tokens.txt", "key.pem", ".env"];
  const box = sandbox({ project: { ...filled(names.map((name) => `dist/${name}`)), ".gitignore": "dist/\n" } });
  expect(await servedOf(box, "dist/index.html", names)).toEqual(["index.html", "assets/app.js"]);
});

test("a git that cannot answer serves no page, and a folder outside git needs none", async () => {
  const box = sandbox({ project: { ...filled(["index.html", "a.css"]), ".git/config": "[" } });
  await expect(present(box, "index.html")).rejects.toMatchObject({ code: "GIT_FAILED" });
  rmSync(join(box.project, ".git"), { recursive: true });
  expect(await servedOf(box, "index.html", ["a.css"])).toEqual(["a.css"]);
});

test("a video is served alone, and only until it changes", async () => {
  const box = sandbox({ project: { ...filled([".out/a #1.mp4", ".out/b.mp4"]), ".gitignore": ".out" } });
  const refused = [];
  const { url } = await present(box, ".out/a #1.mp4", { onRefused: ({ message }) => refused.push(message) });
  expect(await ask(url)).toMatchObject({ status: 200, body: "x" });
  writeTree(box.project, { ".out/a #1.mp4": "longer" });
  for (const address of [new URL("b.mp4", url).href, url]) expect(await ask(address)).toMatchObject({ status: 404 });
  expect(refused).toEqual(["Not served: it is not the artifact", "Not served: it has changed since it was presented"]);
});

test.each([".notes.md", "key.pem"])("%s is not served even by name", async (path) => {
  const box = sandbox({ project: filled([path]) });
  await expect(present(box, path)).rejects.toMatchObject({ code: "PRESENT_UNSUPPORTED" });
});

test("a signal ends the server, and no lifetime is unbounded", async () => {
  const box = sandbox({ project: filled(["a.png"]) });
  const controller = new AbortController();
  const { url } = await present(box, "a.png", { signal: controller.signal });
  const connected = await fetch(url);
  expect(await connected.text()).toBe("x");
  controller.abort();
  await expect(fetch(url)).rejects.toThrow("fetch failed");
  for (const lifetimeSeconds of [0, 3601, Number.NaN]) {
    await expect(present(box, "a.png", { lifetimeSeconds })).rejects.toMatchObject({ code: "USAGE" });
  }
});
