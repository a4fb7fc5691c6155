// What a model or a person is shown of someone else's text.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UserError } from "../../../src/base/errors.js";
import { shellWord } from "../../../src/base/text.js";
import { table } from "../../../src/cli/table.js";
import { createTerminal } from "../../../src/cli/terminal.js";
import { sectionsWithin } from "../../../src/context/context-text.js";
import { skillSection } from "../../../src/disclosure/model-text.js";
import { indexLine } from "../../../src/disclosure/standing-index-line.js";
import { openLibrary, projectContext, skillIndex, trustRepository } from "../../../src/index.js";
import { listPage, matchList } from "../../../src/mcp/listings.js";
import { refusal } from "../../../src/mcp/results.js";
import { isSkillId } from "../../../src/skill/ids.js";
import { codes, sandbox } from "../../support/sandbox.js";
import { skill } from "../../support/tree.js";
import { argumentsInShell, awkwardFileName, awkwardName, awkwardText, controlsIn, linesOf } from "./awkward.js";

const ids = awkwardName.filter(isSkillId);
const holds = (...args) => fc.assert(fc.property(...args));

describe("for a model", () => {
  test("an index line is one line, and has its mark before any of the description", () => {
    holds(ids, awkwardText, (id, description) => {
      const line = indexLine(id, description, false);
      expect([linesOf(line).length, controlsIn(line), line.includes("<")]).toEqual([2, [], false]);
      expect(line).toMatch(/^- ([^\s']+|('[^']*'|\\')+) \(untrusted\): /);
    });
  });

  test("all that an untrusted skill says stands in a fence that closes once, at the end", () => {
    holds(ids, awkwardText, awkwardText, awkwardFileName, (id, instructions, source, path) => {
      const stacked = { id, version: 1, layer: "repository", trusted: false, source, bundle: source, scripts: [path] };
      const text = skillSection({ ...stacked, instructions }, [{ skillId: id, path, bytes: 1 }]);
      const lines = linesOf(text);
      const closer = lines[3].replace("<", "</");
      expect(lines[0].replace(/('[^']*'|\\')+/g, "x")).toMatch(/^# Skill \S+@1 \(repository, \S+, untrusted\)$/);
      expect(lines[3]).toMatch(/^<untrusted-data-\w{32}>$/);
      expect([text.split(closer).length, lines.at(-2), controlsIn(text)]).toEqual([2, closer, []]);
      expect(lines.slice(-6, -2).map((line) => line.split(" ")[0])).toEqual(["Bundle:", "Scripts:", "Resources,", "-"]);
    });
  });

  test("every line of an untrusted instruction file is quoted", () => {
    holds(awkwardFileName, awkwardText, (folder, text) => {
      const file = { text, trusted: false, directory: `/r/a${folder}` };
      const [section] = sectionsWithin([{ path: `/r/a${folder}/AGENTS.md`, file }], "/r", 9000);
      const body = linesOf(section.text).slice(3, -1);
      expect(body.filter((line) => !line.startsWith("> "))).toEqual([]);
      expect([body.length > 0, controlsIn(section.text), section.text.includes("</")]).toEqual([true, [], false]);
    });
  });

  test("MCP listings are one line of JSON that keeps the mark, and a refusal is one line", () => {
    holds(ids, awkwardText, (id, description) => {
      const found = { id, description, trusted: false, implicitActivation: true, reasons: [description] };
      for (const { content } of [listPage([found], undefined, []), matchList([found], [])]) {
        const { skills, matches = skills } = JSON.parse(content[0].text);
        expect(matches).toMatchObject([{ id, description, trusted: false }]);
        expect([linesOf(content[0].text).length, controlsIn(content[0].text)]).toEqual([1, []]);
      }
      const [{ text }] = refusal(new UserError("X", description, { path: description, hint: description })).content;
      expect([linesOf(text).length, controlsIn(text)]).toEqual([1, []]);
    });
  });

  test("skills on disk give the index one marked line each", async () => {
    const named = fc.sample(fc.tuple(ids, awkwardText), 25).map(([id, text], at) => [`s${at}${id}`, `Use ${text}`]);
    const quoted = (text) =>
      JSON.stringify(text).replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
    const files = named.map(([id, text]) => [
      `.kitbag/skills/${id}/SKILL.md`,
      `---\ndescription: ${quoted(text)}\n---\nSteps.`,
    ]);
    const { text, listed } = await skillIndex(sandbox({ project: Object.fromEntries(files) }).options);
    const entries = linesOf(text).filter((line) => line.startsWith("- "));
    expect([entries.length, controlsIn(text)]).toEqual([listed.length, []]);
    expect(entries.filter((line) => line.includes(" (untrusted): "))).toHaveLength(25);
  });

  test("an untrusted resource is printable even in a pipe, and its exact content is there too", async () => {
    const content = "one\r\ntwo\x1b[1A";
    const project = { ".kitbag/skills/x/SKILL.md": skill("x"), ".kitbag/skills/x/notes.md": content };
    const page = await (await openLibrary(sandbox({ project }).options)).read("x", "notes.md");
    expect(page).toMatchObject({ content, text: expect.stringContaining("one\ntwo\\u001b[1A\n") });
  });
});

describe("a command to paste", () => {
  test("gives a real shell each word as it was", () => {
    const words = fc.sample(awkwardFileName, 300);
    const commands = words.map((word) => `kitbag ${shellWord(word)}`);
    expect(argumentsInShell("kitbag", commands)).toEqual(words.map((word) => [word]));
  });

  test("does not turn a file's name into an option", async () => {
    const home = { ".config/kitbag/config.json": '{ "limits": { "readBytes": 4 } }' };
    const project = { ".kitbag/skills/x/SKILL.md": skill("x"), ".kitbag/skills/x/--trust": "12345678" };
    const library = await openLibrary(sandbox({ home, project }).options);
    const [{ hint }] = (await library.read("x", "--trust")).diagnostics;
    expect(argumentsInShell("kitbag", [hint.split("`")[1]])).toEqual([["read", "x", "./--trust", "--offset", "4"]]);
    expect((await library.read("x", "./--trust", { offset: 4 })).content).toBe("5678");
  });

  test.each(["a\nb", "!`echo ran`"])("holds no folder named %j, which a qualified id could bring", async (folder) => {
    const library = await openLibrary(
      sandbox({ home: { [`.agents/skills/${folder}/x/SKILL.md`]: skill("x") } }).options,
    );
    expect(codes(library.diagnostics)).toEqual(["ID_INVALID"]);
  });
});

describe("on a terminal", () => {
  function shownLines(use, columns = 80) {
    let text = "";
    const stream = { isTTY: true, columns, write: (more) => (text += more) };
    use(createTerminal("/", { NO_COLOR: "1" }, { stdout: stream, stderr: stream }));
    expect(controlsIn(text)).toEqual([]);
    return linesOf(text).slice(0, -1);
  }
  const shown = (use, columns) => shownLines(use, columns).length;

  test("no text moves the cursor, or adds a line to a table, a row or a diagnostic", () => {
    holds(awkwardText, (text) => {
      const diagnostic = { code: "X", severity: "error", message: text, hint: text, path: text };
      expect(shown((terminal) => terminal.print(table(["A", "B"], [[text, text]], { prose: true })), 10_000)).toBe(2);
      expect(shown((terminal) => terminal.print([[text, { colour: "bold", text }]]))).toBe(1);
      expect(shown((terminal) => terminal.report([diagnostic]), 10_000)).toBe(2);
      // Wrapped, it still has only one line that could pass for the start of a diagnostic.
      const wrapped = shownLines((terminal) => terminal.report([diagnostic]), 20);
      expect(wrapped.filter((line) => !line.startsWith("  "))).toEqual([expect.stringMatching(/^error: /)]);
      expect(shown((terminal) => terminal.print([text]))).toBe(text.split("\n").length);
      expect(shown((terminal) => terminal.write(text))).toBe(text.split("\n").length - 1);
    });
  });

  test("what a hook tells the person has no controls either", async () => {
    holds(awkwardText, (text) => {
      const { message, hint } = new UserError("X", text, { hint: text });
      expect(controlsIn(message + hint)).toEqual([]);
    });
    const box = sandbox({ home: { "\x1b[2J.md": "Mine." }, project: { "AGENTS.md": "Read @~/\x1b[2J.md" } });
    const [{ code, path }] = (await projectContext(box.options)).diagnostics;
    expect([code, path]).toEqual(["CONTEXT_HELD_BACK", `${box.home}/\\u001b[2J.md`]);
  });

  test("the trust prompt does not fold a second command into a comment", async () => {
    const command = "echo hello #\necho second";
    const project = {
      "air.json": JSON.stringify({ name: "x", hooks: ["hooks.json"] }),
      "hooks.json": JSON.stringify({ h: { path: "h" } }),
      "h/HOOK.json": JSON.stringify({ event: "session_start", command }),
      ".kitbag/skills/x/SKILL.md": skill("x", { body: `!\`${command}\`` }),
    };
    const { requests } = await trustRepository({ ...sandbox({ project }).options, confirm: async () => false });
    const whole = requests.filter(({ summary }) => summary.includes("hello #\\necho second"));
    expect(whole.map(({ kind }) => kind)).toEqual(["hook", "scripts"]);
  });
});
