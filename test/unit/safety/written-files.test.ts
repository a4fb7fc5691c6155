// Someone else's text in the files and commands that kitbag writes, as another parser or a real shell reads them.
import fc from "fast-check";
import yaml from "js-yaml";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { expect, test } from "vitest";
import { isUsableId } from "../../../src/catalog/ids.js";
import { HOSTS } from "../../../src/hosts/hosts.js";
import { jsonEntries } from "../../../src/ownership/json-entries.js";
import { tomlTables } from "../../../src/ownership/toml-tables.js";
import { isSkillId } from "../../../src/skill/ids.js";
import { renderSkillFile } from "../../../src/skill/render.js";
import { stubText } from "../../../src/skill/stub.js";
import { formatYaml, parseYaml } from "../../../src/skill/yaml.js";
import { argumentsInShell, awkwardName, awkwardText, linesOf } from "./awkward.js";

const holds = (...args) => fc.assert(fc.property(...args));
const [skillIds, partIds] = [isSkillId, isUsableId].map((isId) => awkwardName.filter(isId));
const onDisk = (text) => Buffer.from(text).toString();
const argument = awkwardText.map((text) => text.toWellFormed().replaceAll("\0", ""));
const hostsById = (hosts) => hosts.map((host) => [host.id, host]);

/** As the least careful host does: the front matter ends at the next three hyphens, wherever they stand. */
const frontMatterOf = (text) => yaml.load(onDisk(text).split("---")[1]);

test("front matter holds the same keys and values, and ends where it should", () => {
  const keys = awkwardText.filter((key) => !key.includes("---"));
  holds(awkwardText, awkwardText, keys, (name, description, key) => {
    const data = { name, description, metadata: Object.fromEntries([[key, description]]) };
    expect(frontMatterOf(renderSkillFile(data, "Steps."))).toEqual(data);
  });
});

test("a key with three hyphens in it does not end the front matter at a line's start", () => {
  holds(awkwardText, awkwardText, (key, value) => {
    const lines = linesOf(renderSkillFile({ metadata: { [`${key}\n---\n`]: value } }, "Steps."));
    expect(lines.filter((line) => line.startsWith("---"))).toEqual(["---", "---"]);
  });
});

test("openai.yaml is written back with the values that it had", () => {
  holds(awkwardText, awkwardText, (key, value) => {
    const data = { interface: Object.fromEntries([[key, value]]), policy: { allow_implicit_invocation: false } };
    expect(yaml.load(onDisk(formatYaml(data)))).toEqual(data);
    expect(parseYaml(formatYaml(data), "typed")).toEqual({ ok: true, value: data });
  });
});

test("a stub's command loads that one id, and has nothing for Claude Code to fill in or run", () => {
  const skills = fc.sample(fc.tuple(skillIds, awkwardText), 200);
  const commands = skills.map(([id, description]) => {
    const text = stubText({ qualifiedId: `@kit/${id}`, header: { description, implicitActivation: true } }, id);
    const body = text.slice(text.indexOf("\n---\n"));
    expect(frontMatterOf(text)).toEqual({ name: id, description });
    expect(body).not.toMatch(/\$[\w{]|`/);
    return linesOf(body).find((line) => line.startsWith("    "));
  });
  expect(argumentsInShell("kitbag", commands)).toEqual(skills.map(([id]) => ["load", `@kit/${id}`]));
});

test("a server's entry adds one key to TOML and to JSON, whatever it holds", () => {
  const formats = [
    [tomlTables("c.toml", "s"), "mine = 1\n", (text) => getStaticTOMLValue(parseTOML(text, { tomlVersion: "1.0" }))],
    [jsonEntries("c.json", "s"), '{ "mine": 1 }\n', JSON.parse],
  ];
  // That TOML reader assigns keys, so it loses this one.
  const keys = (texts) => texts.filter((key) => key !== "__proto__");
  holds(keys(partIds), keys(argument), awkwardText, (id, key, text) => {
    const entryWith = (value) => ({ command: value, args: [value], env: { [key]: value } });
    for (const [format, before, parse] of formats) {
      const after = format.set(before, id, entryWith(text));
      const value = parse === JSON.parse ? text : text.toWellFormed();
      expect(parse(onDisk(after))).toEqual({ mine: 1, s: { [id]: entryWith(value) } });
      if (parse !== JSON.parse) expect(format.remove(after, id)).toBe(before);
    }
  });
});

/** What each host fills in or runs, in the strings of an entry. OpenCode looks at the file's whole text. */
const FILLED_IN = {
  claude: ({ strings }) => strings.some((text) => /\$\{\w+[}:]/.test(text.replaceAll("${env:", ""))),
  codex: () => false,
  gemini: ({ strings }) => strings.some((text) => /\$[\w{]/.test(text)),
  opencode: ({ whole }) => /\{(env|file):/.test(whole),
  pi: ({ entry }) => Object.values(entry.env ?? {}).some((text) => /^!|\$/.test(text.replace(/\$[$!]/g, "_"))),
  cursor: ({ strings }) => strings.some((text) => text.replace(/^\$\{workspaceFolder\}/, "").includes("${")),
  copilot: ({ strings }) => strings.some((text) => /\$[\w{]/.test(text)),
};

test.each(hostsById(HOSTS))("literal text reaches a server on %s as it is", (hostId, { mcp }) => {
  const places = { home: "/home", projectRoot: "/project", env: {} };
  const ways = new Set();
  holds(fc.oneof(fc.constant("db"), partIds), argument, (id, text) => {
    const server = { id, source: id, type: "stdio", command: ["run"], args: [[text]], env: { NAME: [text] } };
    const { entry, files, gaps } = mcp.translate(server, "project");
    if (!entry) return void expect(gaps).toEqual([expect.stringContaining("in a server's id")]);
    const strings = [entry.command, entry.args ?? [], Object.values(entry.env ?? entry.environment ?? {})].flat();
    expect(FILLED_IN[hostId]({ entry, strings, whole: JSON.stringify({ [id]: entry }) })).toBe(false);
    const read = files ? JSON.parse(files.get(".kitbag-server.json").text) : mcp.connection(entry, places);
    expect([read.args[0].join(""), read.env.NAME.join("")]).toEqual([text, text]);
    ways.add(files ? "launcher" : "native");
  });
  expect(ways).toContain("native");
});

test("the JavaScript that finds a launcher holds the server's id as a string", () => {
  const { mcp } = HOSTS.find(({ id }) => id === "claude");
  holds(partIds, (id) => {
    const server = { id, source: id, type: "stdio", command: ["run"], args: [], env: {}, files: new Map() };
    const script = mcp.translate(server, "global").entry.args[1].replace(/ import\(.*/, " return f");
    const found = new Function("os", "process", script)({ homedir: () => "" }, { env: {} });
    expect(found).toBe(`.claude/servers/${id}/.kitbag-launch.mjs`);
  });
});

test.each(hostsById(HOSTS.filter(({ hooks }) => hooks?.registry)))(
  "a hook's command on %s passes its id as one word, and holds none of its other text",
  (_, { hooks }) => {
    const samples = fc.sample(fc.tuple(partIds, argument), 100);
    const commands = samples.map(([id, text]) => {
      const handler = { event: "session_start", command: `body ${text}`, args: [[text]], env: { NAME: [text] } };
      const { files, registrations } = hooks.translate(
        { id, source: id, files: new Map(), handlers: [handler] },
        "project",
      );
      expect(JSON.parse(files.get(".kitbag-hook.json").text).handlers).toMatchObject([{ env: { NAME: [text] } }]);
      return `(${registrations[0].item.command})`;
    });
    const calls = argumentsInShell("node", commands);
    expect(calls.map((words) => words.slice(-3).map(decodeURIComponent))).toEqual(
      samples.map(([id]) => [id, "SessionStart", "0"]),
    );
    expect(new Set(calls.map((words) => words.slice(0, -3).join())).size).toBe(1);
  },
);

test("half of a surrogate pair is no id, since no file or command could hold it", () => {
  expect([isSkillId("a\ud800"), isUsableId("a\ud800"), isSkillId("a😀"), isUsableId("a😀")]).toEqual([
    false,
    false,
    true,
    true,
  ]);
});

test.each([
  ["opencode", "{file:notes}"],
  ["cursor", "${env:HOME}"],
])("%s gets no server named %s, which it would fill in", (hostId, id) => {
  const server = { id, source: id, type: "stdio", command: ["run"], args: [], env: {}, files: new Map() };
  const { mcp } = HOSTS.find((host) => host.id === hostId);
  expect(mcp.translate(server, "project")).toEqual({ gaps: [expect.stringContaining("in a server's id")] });
});
