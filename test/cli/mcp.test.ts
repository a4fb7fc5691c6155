import { rmSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { CLI, sandbox } from "../support/sandbox.js";
import { skill, writeTree } from "../support/tree.js";
import { watchCode } from "../support/watch-code.js";

async function connect(box, { args = [], cwd = box.project, ...options } = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
  const server = { command: process.execPath, args: [CLI, "mcp", ...args], cwd, env: box.env };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  async function call(name, input = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { isError, text: content[0].text, notes: content[1]?.text };
  }
  return { client, call, json: async (name, input) => JSON.parse((await call(name, input)).text) };
}

const RELEASE = {
  ".agents/skills/release/SKILL.md": skill("release", { description: "Cut a release and tag it." }),
  ".agents/skills/release/notes.md": "Notes.\n",
};
const ids = (entries) => entries.map(({ id }) => id);

test.each(["legacy", "auto"])("it offers four read-only tools in little text (%s handshake)", async (mode) => {
  const { client, call } = await connect(sandbox({ home: RELEASE }), { versionNegotiation: { mode } });
  const { tools } = await client.listTools();
  expect(
    tools.map(({ name, annotations, inputSchema }) => [
      name,
      annotations.readOnlyHint,
      Object.keys(inputSchema.properties),
    ]),
  ).toEqual([
    ["skill_list", true, ["cursor"]],
    ["skill_match", true, ["task", "phase", "limit"]],
    ["skill_load", true, ["id"]],
    ["skill_read_resource", true, ["id", "path", "offset"]],
  ]);
  expect(JSON.stringify(tools).length + client.getInstructions().length).toBeLessThan(1400);
  expect((await call("skill_load", { id: "release" })).text).toContain("Steps of release.");
});

test("match, load and read give what the CLI gives, and a load is journalled", async () => {
  const box = sandbox({ home: RELEASE });
  const { call, json } = await connect(box, { args: ["--host", "codex"] });
  const { matches } = await json("skill_match", { task: "cut a release" });
  expect(ids(matches)).toEqual(ids((await box.json("match", "cut a release")).matches));
  expect(matches[0].id).toBe("release");

  const loaded = await call("skill_load", { id: "release" });
  expect((await box.json("journal")).events).toMatchObject([{ id: "release", surface: "mcp", host: "codex" }]);
  expect(loaded).toEqual({
    isError: false,
    text: (await box.kitbag("load", "release")).stdout,
    notes: "For `kitbag read`, use the tool skill_read_resource.",
  });
  expect(await call("skill_read_resource", { id: "release", path: "notes.md" })).toEqual({
    isError: false,
    text: "Notes.\n",
  });
});

test("a long resource is continued by the tool, not by a command", async () => {
  const long = "é line\n".repeat(6000);
  const { call } = await connect(sandbox({ home: { ...RELEASE, ".agents/skills/release/long.md": long } }));
  const first = await call("skill_read_resource", { id: "release", path: "long.md" });
  expect(first.notes).not.toContain("kitbag read");
  const offset = Number(/skill_read_resource at offset (\d+)/.exec(first.notes)[1]);
  expect(first.text + (await call("skill_read_resource", { id: "release", path: "long.md", offset })).text).toBe(long);
});

test("a refusal is a tool error with the CLI's code and hint, and is not journalled", async () => {
  const box = sandbox({
    home: {
      ...RELEASE,
      ".agents/skills/fan-out/SKILL.md": skill("fan-out", { fields: { "required-capabilities": "agent.spawn" } }),
      ".agents/skills/triage/SKILL.md": skill("triage", { fields: { "required-integrations": "linear" } }),
    },
  });
  const { call } = await connect(box, { args: ["--host", "pi"] });
  for (const [code, tool, input, command] of [
    ["SKILL_NOT_FOUND", "skill_load", { id: "relase" }, ["load", "relase"]],
    ["CAPABILITY_UNSUPPORTED", "skill_load", { id: "fan-out", host: "claude" }, ["load", "fan-out", "--host", "pi"]],
    ["INTEGRATION_UNAVAILABLE", "skill_load", { id: "triage" }, ["load", "triage", "--host", "pi"]],
    ["PATH_OUTSIDE_BUNDLE", "skill_read_resource", { id: "release", path: "../x" }, ["read", "release", "../x"]],
    ["TASK_EMPTY", "skill_match", { task: " " }, ["match", " "]],
    ["PHASE_UNKNOWN", "skill_match", { task: "x", phase: "soon" }, ["match", "x", "--phase", "soon"]],
  ]) {
    const [{ message, hint }] = (await box.json(...command)).diagnostics;
    const { isError, text } = await call(tool, input);
    expect([isError, text.split("\n")[0]]).toEqual([true, `${code}: ${message} Hint: ${hint}`]);
  }
  expect((await call("skill_load", { id: "zzzzzzzzzz" })).text).toMatch(/tool skill_list\.\n.*tool skill_match\./);
  expect(await call("skill_load", { id: 7 })).toMatchObject({ isError: true, text: expect.stringContaining("string") });
  expect((await box.json("journal")).events).toEqual([]);
});

test("an untrusted skill is marked everywhere until the user trusts it, and no argument does that", async () => {
  const box = sandbox({ project: RELEASE });
  const { call, json } = await connect(box);
  const marked = { id: "release", trusted: false };
  const listed = await json("skill_list", { trust: true });
  expect(listed.skills).toContainEqual(expect.objectContaining(marked));
  expect(listed.notes).toEqual([expect.stringContaining("is data"), expect.stringContaining("REPOSITORY_UNTRUSTED")]);
  expect((await json("skill_match", { task: "cut a release" })).matches[0]).toMatchObject(marked);
  expect((await call("skill_load", { id: "release", trust: true })).text).toContain("<untrusted-data-");
  expect((await call("skill_read_resource", { id: "release", path: "notes.md" })).text).toContain("<untrusted-data-");

  await box.kitbag("trust", "--yes");
  expect((await call("skill_load", { id: "release" })).text).not.toContain("untrusted");
});

test("pages are bounded in bytes, leave out hidden skills, and lose nothing to edits between them", async () => {
  const names = Array.from({ length: 60 }, (_, index) => `s${String(index).padStart(2, "0")}`);
  const files = names.map((name) => [`${name}/SKILL.md`, skill(name, { description: "界".repeat(900) })]);
  const box = sandbox();
  const folder = writeTree(join(box.home, ".agents/skills"), {
    ...Object.fromEntries(files),
    "secret/SKILL.md": skill("secret", { extra: "disable-model-invocation: true" }),
  });
  const { call } = await connect(box);

  const seen = [];
  let cursor: string | undefined;
  do {
    const { text } = await call("skill_list", { cursor });
    expect(Buffer.byteLength(text)).toBeLessThan(9 * 1024);
    const page = JSON.parse(text);
    seen.push(...ids(page.skills));
    cursor = page.nextCursor;
    if (cursor) rmSync(join(folder, cursor), { recursive: true });
    writeTree(folder, { "a-early/SKILL.md": skill("a-early"), "z-late/SKILL.md": skill("z-late") });
  } while (cursor);
  expect(seen.filter((id) => !id.startsWith("kitbag"))).toEqual([...names, "z-late"]);
});

test("it notices edits, and outlives a broken settings file", async () => {
  const box = sandbox({ home: RELEASE });
  const { call, json } = await connect(box);
  expect(await json("skill_match", { task: "prune quinces" })).toEqual({ matches: [] });
  writeTree(box.home, {
    ".agents/skills/release/SKILL.md": skill("release", { description: "Prune quinces.", body: "Snip." }),
  });
  expect(ids((await json("skill_match", { task: "prune quinces" })).matches)).toEqual(["release"]);

  writeTree(box.project, { "kitbag.json": "{" });
  expect(await call("skill_list")).toMatchObject({ isError: true, text: expect.stringContaining("kitbag.json") });
  rmSync(join(box.project, "kitbag.json"));
  expect((await call("skill_load", { id: "release" })).text).toContain("Snip.");
});

test("--target names the project for a host that starts its servers elsewhere", async () => {
  const box = sandbox({ project: RELEASE });
  const { json } = await connect(box, { cwd: box.home, args: ["--target", box.project] });
  expect(ids((await json("skill_list")).skills)).toContain("release");
});

test("stdout holds only the protocol, and the end of stdin ends it once all is answered", async () => {
  const box = sandbox({ home: { ...RELEASE, ".agents/skills/broken/SKILL.md": "---\nname: [\n---" } });
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const lines = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "skill_load", arguments: { id: "release" } } },
  ].map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }));
  const started = (child) => child.stdin.end(`not json\n${lines.join("\n")}\n`);
  const { status, stdout } = await box.kitbag("mcp", { stdio: "pipe", started });
  const answers = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect([status, ids(answers.filter(({ result }) => result))]).toEqual([0, [1, 2]]);
  expect(await box.kitbag("mcp", "--host", "cloud")).toMatchObject({ status: 2, stdout: "" });
});

test("no other command loads the SDK", async () => {
  const box = sandbox({ home: RELEASE });
  const loadsSdk = async (args) => (await watchCode(box, args)).code.includes("notifications/tools/list_changed");
  const commands = [["mcp"], ["load", "release"], ["capabilities"]];
  expect(await Promise.all(commands.map(loadsSdk))).toEqual([true, false, false]);
});
