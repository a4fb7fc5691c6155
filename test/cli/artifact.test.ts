import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listArtifacts } from "../../src/artifact/show.js";
import { openWorkspace } from "../../src/config/workspace.js";
import { evidenceFolder } from "../../src/evidence/folders.js";
import { WORKFLOWS } from "../../src/evidence/workflow-files.js";
import { ask } from "../support/ask-server.js";
import { canMount, withReadOnlyHome } from "../support/mounts.js";
import { CLI, sandbox } from "../support/sandbox.js";
import { executable, tempTree, writeTree } from "../support/tree.js";

const listedPaths = async (box) => (await listArtifacts(box.options)).artifacts.map(({ path }) => path);

test("a file is rendered and presented, and refused once it has changed", async () => {
  const box = sandbox({ project: { "out/demo.gif": "abc" } });
  const artifact = (...args) => box.kitbag("artifact", ...args);
  const { id, hash, fileUrl } = JSON.parse((await artifact("render", "out/demo.gif", "--json")).stdout).artifact;
  expect(await artifact("present", id)).toMatchObject({
    status: 0,
    stdout: `${id}  out/demo.gif (image, 3 B)\n  url       ${fileUrl}\n  sha256    ${hash}\n`,
    stderr: "",
  });
  expect(await artifact("present", id, "--interactive", "--yes", "--trust")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("add --approve"),
  });

  writeTree(box.project, { "out/demo.gif": "abd" });
  expect((await artifact("list")).stdout).toMatch(new RegExp(`^${id} +image +changed +- +out/demo.gif$`, "m"));
  expect(await artifact("present", id)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/has changed.*\n.*`kitbag artifact render out\/demo.gif`/),
  });
});

test("a presentation opens the browser, and ends on Ctrl-C or with its lifetime", async () => {
  const box = sandbox({ project: { "index.html": "<p>Hello", ".env": "x" } });
  const opener = executable('#!/bin/sh\necho "$1" > "$HOME/opened"\n');
  writeTree(box.bin, { "xdg-open": opener, open: opener });
  const opened = () => readFileSync(join(box.home, "opened"), "utf8").trim();
  await box.kitbag("artifact", "render", "index.html");
  const present = (...rest) => box.kitbag("artifact", "present", "index.html", "--interactive", "--approve", ...rest);

  const seen = { stdout: "", stderr: "", child: null };
  const ended = present("--json", {
    started(child) {
      seen.child = child;
      for (const stream of ["stdout", "stderr"]) child[stream].on("data", (text) => (seen[stream] += text));
    },
  });
  onTestFinished(() => void seen.child.kill());
  await expect.poll(() => seen.stdout, { timeout: 60_000 }).toMatch(/^}$/m);
  const { url } = JSON.parse(seen.stdout);
  await expect.poll(opened).toBe(url);
  expect(await ask(url)).toMatchObject({ status: 200, body: "<p>Hello" });
  await ask(new URL(".env", url).href);
  await expect.poll(() => seen.stderr).toContain(".env: Not served: it is a dot file");
  seen.child.kill("SIGINT");
  expect(await ended).toMatchObject({ signal: "SIGINT" });

  expect(await present("--lifetime", "1", "--no-open")).toMatchObject({ status: 0, stderr: "" });
  expect(opened()).toBe(url);
});

test("the active workflow is noted, and a damaged one is only a warning", async () => {
  const box = sandbox({ project: { "a.png": "x", "b.png": "x" } });
  const render = (path) => box.json("artifact render", path);
  const { id } = (await box.json("workflow start", "spike", "Try a new logo")).workflow;
  expect(await render("a.png")).toMatchObject({ artifact: { workflow: id }, diagnostics: [] });

  writeTree(evidenceFolder(openWorkspace(box.options), WORKFLOWS), { [`${id}.json`]: "{" });
  expect(await render("b.png")).toMatchObject({ artifact: { workflow: null }, diagnostics: [{ severity: "warning" }] });
});

test("renders at the same time are all kept", async () => {
  const paths = ["a.png", "b.png", "c.png", "d.png"];
  const box = sandbox({ project: Object.fromEntries(paths.map((path) => [path, "x"])) });
  await Promise.all(paths.map((path) => box.kitbag("artifact", "render", path)));
  expect((await listedPaths(box)).sort()).toEqual(paths);
});

test.runIf(canMount)("an agent with a read-only home and the person outside see each other's", async () => {
  const box = sandbox({ project: { "mine.png": "x", "agent.png": "x" }, env: { TMPDIR: tempTree() } });
  const sandboxed = (...args) => withReadOnlyHome(box.options, CLI, "artifact", ...args);

  await box.kitbag("artifact", "render", "mine.png");
  expect(await sandboxed("render", "agent.png")).toMatchObject({ status: 0, stderr: "" });
  expect((await sandboxed("list")).stdout).toMatch(/agent\.png\n.*mine\.png\n$/);
  expect(await listedPaths(box)).toEqual(["agent.png", "mine.png"]);
});
