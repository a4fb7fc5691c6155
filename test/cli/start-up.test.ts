import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { refreshInBackground } from "../../src/disclosure/background-refresh.js";
import { locate } from "../../src/disclosure/place.js";
import { CLI, run, sandbox } from "../support/sandbox.js";
import { skill, writeTree } from "../support/tree.js";
import { watchCode } from "../support/watch-code.js";

const LIB = dirname(CLI);
const SLOW_MODULES = ["crypto", "child_process", "stream", "net", "zlib", "v8", "perf_hooks"];
const HOME = {
  ".claude/skills/plums/SKILL.md": skill("plums", { description: "Peel and stone ripe damson plums for jam." }),
  ".claude/skills/plums/references/a.md": "Jam. ".repeat(100_000),
  ".config/kitbag/config.json": '{ "limits": { "readBytes": 500000 } }',
};

/** A text of each that survives minifying. */
const PARSERS = {
  babel: "BABEL_PARSER_SYNTAX_ERROR",
  parse5: "abrupt-closing-of-empty-comment",
  postcss: "Unclosed block",
  svelte: "svelte.dev/e/",
  vue: "Interpolation end sign was not found",
};

const parsersIn = (code) => Object.keys(PARSERS).filter((name) => code.includes(PARSERS[name]));
const textOf = (files) => files.map((path) => readFileSync(path, "latin1")).join("");

/** The code that a run reads, once an earlier run has filled the cache. */
async function codeOf(box, args, event) {
  const once = (session_id) =>
    watchCode(box, args, event && JSON.stringify({ session_id, cwd: box.project, ...event }));
  await once("first");
  const { stdout, code, modules } = await once("second");
  return {
    stdout,
    parsers: parsersIn(code),
    kilobytes: Buffer.byteLength(code) / 1024,
    slow: SLOW_MODULES.filter((name) => modules.includes(`NativeModule ${name}`)),
  };
}

const untilIdle = (box) =>
  expect
    .poll(
      () => {
        const views = join(box.home, ".cache/kitbag/views");
        const turn = readdirSync(views).find((name) => name.endsWith(".turn"));
        return statSync(join(views, turn)).mtimeMs - Date.now();
      },
      { timeout: 60_000 },
    )
    .toBeLessThan(60_000);

test("hooks, match and load read little code, and none of Node's slow modules", async () => {
  const box = sandbox({ home: HOME });
  await sleep(60);
  const task = "peel and stone ripe damson plums for jam";
  const tool = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };
  for (const [args, event, says, mostKilobytes] of [
    [["match", task], undefined, "plums", 80],
    [["load", "plums"], undefined, "Steps of plums", 200],
    [["hook", "claude"], tool, "", 40],
    [["hook", "claude"], { hook_event_name: "UserPromptSubmit", prompt: task }, "plums", 90],
  ]) {
    const { stdout, kilobytes, slow } = await codeOf(box, args, event);
    expect({ args, stdout, slow }).toEqual({ args, stdout: expect.stringContaining(says), slow: [] });
    expect(kilobytes).toBeGreaterThan(5);
    expect(kilobytes, args.join(" ")).toBeLessThan(mostKilobytes);
  }
  await untilIdle(box);
});

test("only the frontend's commands read a parser, and only for the syntaxes that they meet", async () => {
  const box = sandbox({ project: { "a.css": "" } });
  for (const [command, expected] of [
    ["list", []],
    ["workflow list", []],
    ["frontend check --path a.css", ["postcss"]],
  ])
    expect((await codeOf(box, command.split(" "))).parsers, command).toEqual(expected);

  // A shared parser is named by the chunk that loads it.
  const imported = new Set([join(LIB, "index.js")]);
  for (const path of imported)
    for (const [, name] of readFileSync(path, "latin1").matchAll(
      /(?:from|import|\b\w+\((?="\.\/shared-))"\.\/([^"]+)"/g,
    ))
      imported.add(join(LIB, name));
  expect([imported.size > 1, parsersIn(textOf([...imported]))]).toEqual([true, []]);

  const built = readdirSync(LIB).filter((name) => name.endsWith("js"));
  expect(parsersIn(textOf(built.map((name) => join(LIB, name))))).toEqual(Object.keys(PARSERS));
});

test("where no gate was ever used, a conversation's start hashes nothing to look for a workflow", async () => {
  const box = sandbox({ home: { ".config/kitbag/config.json": '{ "index": { "enabled": false } }' } });
  const { slow } = await codeOf(box, ["hook", "claude"], { hook_event_name: "SessionStart", source: "startup" });
  expect(slow).not.toContain("crypto");
});

test.each(["hook claude", "match plums", "prepare claude"])(
  "the Node that made the build runs a warm %s from bytecode",
  async (command) => {
    const box = sandbox({ home: HOME });
    await sleep(60);
    await box.kitbag("match", "plums");
    const { status, code, withoutBytecode } = await watchCode(box, command.split(" "));
    expect({ status, ranChunks: code.length > 10_000, withoutBytecode }).toEqual({
      status: 0,
      ranChunks: true,
      withoutBytecode: 0,
    });
  },
);

test.each([
  [["list", "--json"]],
  [["match", "ripe", "plums", "--limit", "1", "--json"]],
  [["match", "--phase=test", "--", "--plums"]],
  [["match", "plums", "--limit", "0"]],
  [["match", "plums", "--host", "claude"]],
  [["match", "plums", "--json=no"]],
  [["load", "plum", "--json"]],
  [["load", "plums", "--host"]],
  [["load", "plums", "extra"]],
  [["read", "plums", "references/a.md", "--offset", "7"]],
])("%j means the same with and without the full command line", async (args) => {
  const box = sandbox({ home: HOME });
  // These commands ask nothing, but only the full command line knows the flag.
  expect(await box.kitbag(...args)).toEqual(await box.kitbag(...args.toSpliced(1, 0, "--yes")));
});

test("output waits for a slow reader of a pipe that does not block, and ends with one that has had enough", async () => {
  const box = sandbox({ home: HOME });
  // Node's own stream puts the pipe into that mode.
  writeTree(box.root, { "touch.cjs": "process.stdout._handle.setBlocking(false);" });
  const read = (started) =>
    run(process.execPath, ["--require", join(box.root, "touch.cjs"), CLI, "read", "plums", "references/a.md"], {
      ...box.options,
      started,
    });
  const slowly = ({ stdout }) => stdout.once("data", () => stdout.pause() && setTimeout(() => stdout.resume(), 300));
  expect(await read(slowly)).toMatchObject({ status: 0, stdout: HOME[".claude/skills/plums/references/a.md"] });
  expect(await read(({ stdout }) => stdout.destroy())).toMatchObject({ status: 0, stderr: "" });
});

test("runs that build one index at the same time all answer", async () => {
  const box = sandbox({ home: HOME });
  const results = await Promise.all([1, 2, 3, 4].map(() => box.json("match", "plums")));
  expect([...results, await box.json("match", "plums")]).toMatchObject(
    Array(5).fill({ status: 0, matches: [{ id: "plums" }] }),
  );
});

test("a large library is read without a second thread where Node forbids one", async () => {
  const skills = Array.from({ length: 800 }, (_, at) => [`.claude/skills/row-${at}/SKILL.md`, skill(`row-${at}`)]);
  const box = sandbox({ home: { ...HOME, ...Object.fromEntries(skills) } });
  const flag = ["--permission", "--experimental-permission"].find((one) =>
    process.allowedNodeEnvironmentFlags.has(one),
  );
  const restricted = [flag, "--allow-fs-read=*", "--allow-fs-write=*", "--allow-child-process", CLI];
  for (const command of [["list"], ["match", "plums"]]) {
    // Each starts without an index.
    const env = { ...box.env, XDG_CACHE_HOME: join(box.root, command[0]) };
    const result = await run(process.execPath, [...restricted, ...command], { ...box.options, env });
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining("plums") });
  }
});

test("one detached refresh runs at a time, then rests, and none starts without a cache to write", async () => {
  const box = sandbox({ home: HOME });
  const place = locate(box.project, box.env);
  expect([refreshInBackground(place), refreshInBackground(place)]).toEqual([true, false]);
  await untilIdle(box);
  expect(readdirSync(join(place.folders.cache, "views"))).toHaveLength(2);
  expect(refreshInBackground(place)).toBe(false);

  rmSync(place.folders.cache, { recursive: true });
  writeTree(dirname(place.folders.cache), { [basename(place.folders.cache)]: "a file in the folder's place" });
  expect(refreshInBackground(place)).toBe(false);
});
