import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findOnPath } from "../../src/base/environment.js";
import { shellWord } from "../../src/base/text.js";
import { CLI, codes, run, sandbox } from "../support/sandbox.js";
import { executable, readTree, skill, writeTree } from "../support/tree.js";

/** A program in Pi's place, for what no real host can be made to do on cue. */
function withHost(script, files) {
  const box = sandbox(files);
  writeTree(box.bin, { pi: executable(`#!/usr/bin/env node\n${script}`) });
  return box;
}

/** Types each reply when its cue appears. */
function onTerminal(box, args, replies) {
  const command = `exec ${[process.execPath, CLI, ...args].map(shellWord).join(" ")}`;
  const scriptArgs =
    process.platform === "darwin" ? ["-q", "/dev/null", "sh", "-c", command] : ["-qec", command, "/dev/null"];
  const started = (child) =>
    child.stdout.on("data", (text) => text.includes(replies[0]?.[0]) && child.stdin.write(replies.shift()[1]));
  return run(findOnPath("script", process.env), scriptArgs, { ...box.options, stdio: "pipe", started });
}

const shell = (command) => `require("child_process").execSync(${JSON.stringify(command)}, { stdio: "inherit" });`;
const OWN_SKILL = { project: { ".kitbag/skills/own/SKILL.md": skill("own") } };

test("arguments, input, output and the exit code pass through", async () => {
  const box = withHost(`console.log(JSON.stringify([process.argv.slice(-6), require("fs").readFileSync(0, "utf8")]));
    console.error("said aside"); process.exit(7);`);
  const args = ["--version", "--json", "", "a b\n$HOME", "--", "--role"];
  const started = (child) => setTimeout(() => child.stdin.end("piped"), 500);
  const result = await box.kitbag("run", "pi", "--", ...args, { stdio: "pipe", started });
  expect(result).toMatchObject({ status: 7, stdout: `${JSON.stringify([args, "piped"])}\n`, stderr: "said aside\n" });
  expect(readTree(box.project)).toEqual({});
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s reaches the host, and kitbag dies as the host did", async (signal) => {
  const box =
    withHost(`process.once("${signal}", () => { console.log("tidied"); process.kill(process.pid, "${signal}"); });
    console.log("ready"); setTimeout(() => {}, 60000);`);
  const started = (child) => child.stdout.once("data", () => child.kill(signal));
  expect(await box.kitbag("run", "pi", { started })).toMatchObject({ signal, stdout: "ready\ntidied\n" });
});

test("on a terminal it asks for trust, then hands over the keyboard, and Ctrl-C arrives once", async () => {
  const box = withHost(
    `${shell("kitbag load own")}
    let interrupts = 0;
    process.on("SIGINT", () => interrupts++ || setTimeout(() => console.log("more?"), 500));
    process.stdin.on("data", (line) => {
      console.log(JSON.stringify([String(line), interrupts, [0, 1, 2].every(require("tty").isatty)]));
      process.exit(3);
    });
    console.log("ready");`,
    OWN_SKILL,
  );
  const replies = [
    ["[y/N]", "y\r"],
    ["ready", "\u0003"],
    ["more?", "typed\r"],
  ];
  const { status, stdout } = await onTerminal(box, ["run", "pi"], replies);
  expect(stdout).toMatch(/Trust this repository\?.*Steps of own.*\["typed\\n",1,true\]/s);
  expect([status, /untrusted/i.test(stdout)]).toEqual([3, false]);
});

test("a no on the terminal is an answer, but with nobody to ask the run fails after the session", async () => {
  const box = withHost('console.log("ran")', OWN_SKILL);
  const declined = await onTerminal(box, ["run", "pi"], [["[y/N]", "n\r"]]);
  expect(declined).toMatchObject({ status: 0, stdout: expect.stringContaining("ran") });
  const unasked = await box.kitbag("run", "pi", "--yes");
  expect(unasked).toMatchObject({ status: 1, stdout: "ran\n", stderr: expect.stringContaining("--trust") });
});

test("--config and --trust reach a load from another folder", async () => {
  const box = withHost(shell("cd deep && kitbag load own && kitbag load listed"), {
    project: { ...OWN_SKILL.project, "deep/": "" },
  });
  writeTree(join(box.root, "catalog"), {
    "air.json": JSON.stringify({ name: "team", skills: ["./skills.json"] }),
    "skills.json": JSON.stringify({ listed: { description: "Listed.", path: "listed" } }),
    "listed/SKILL.md": skill("listed"),
  });
  const { status, stdout } = await box.kitbag("run", "pi", "--trust", "--config", "../catalog/air.json");
  expect(stdout).toMatch(/Steps of own.*Steps of listed/s);
  expect([status, /untrusted/i.test(stdout)]).toEqual([0, false]);
});

test("concurrent runs share one folder, which is mended, and unused ones are pruned", async () => {
  const box = withHost(shell("kitbag --version"));
  const { folder } = await box.json("run", "pi");
  expect(existsSync(dirname(folder.path))).toBe(false);
  const launches = writeTree(dirname(folder.path), { "old/file": "", "recent/file": "" });
  utimesSync(join(launches, "old"), 0, 0);

  const results = await Promise.all([1, 2, 3].map(() => box.kitbag("run", "pi")));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(readdirSync(launches).map((name) => join(launches, name))).toEqual([folder.path, join(launches, "recent")]);

  writeFileSync(join(folder.path, "bin/kitbag"), "damaged");
  expect((await box.kitbag("run", "pi")).status).toBe(0);
  expect(readFileSync(join(folder.path, "bin/kitbag"), "utf8")).toBe(folder.files["bin/kitbag"]);
});

test("where the state folder cannot be made, a private temporary one serves and then goes", async () => {
  const box = withHost(
    `console.log(require("fs").statSync(process.env.PATH.split(":")[0] + "/../..").mode.toString(8));`,
    {
      home: { ".local": executable("a file, since root may write anywhere") },
    },
  );
  const TMPDIR = writeTree(join(box.root, "tmp"), { "./": "" });
  expect(await box.kitbag("run", "pi", { env: { TMPDIR } })).toMatchObject({ status: 0, stdout: "40700\n" });
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test("a dry run starts nothing, and shows no secret of the user's", async () => {
  const box = sandbox();
  writeTree(box.bin, { opencode: executable("#!/bin/sh\ntouch started") });
  const env = { OPENCODE_CONFIG_CONTENT: '{ "provider": { "x": { "options": { "apiKey": "hush" } } } }' };
  for (const flag of ["--dry-run", "--json"]) {
    const { status, stdout } = await box.kitbag("run", "opencode", flag, "--", "run", "hello", { env });
    expect(stdout).toMatch(/opencode.*run.*hello.*KITBAG_ROLE.*OPENCODE_CONFIG_CONTENT.*bin\/kitbag/s);
    expect([status, stdout.includes("hush"), readTree(box.project)]).toEqual([0, false, {}]);
  }
});

test("what cannot be started is a clear error", async () => {
  const box = sandbox();
  writeTree(box.bin, { gemini: executable("#!/no/such/interpreter") });
  const failures = await Promise.all(
    [["codex"], ["cursor"], ["cluade"], ["pi", "--role", "boss"]].map((args) => box.json("run", ...args)),
  );
  expect(failures.map(({ status, diagnostics }) => [status, ...codes(diagnostics)])).toEqual([
    [1, "HOST_MISSING"],
    [2, "HOST_NOT_LAUNCHABLE"],
    [2, "HOST_UNKNOWN"],
    [2, "USAGE"],
  ]);
  expect(await box.kitbag("run", "gemini")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("did not start"),
  });
  expect((await box.kitbag("run", "claude", "--continue")).stderr).toContain("go after --");
});
