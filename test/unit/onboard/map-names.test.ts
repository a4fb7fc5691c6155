import fc from "fast-check";
import { expect, test } from "vitest";
import { markdownBlocks } from "../../../src/base/markdown.js";
import { TOOL_NAMES } from "../../../src/hosts/tool-names-table.js";
import { withAllowedTools } from "../../../src/onboard/allowed-tools.js";
import { mapNames } from "../../../src/onboard/map-names.js";
import { faultIn, passageOf } from "../../../src/onboard/passages.js";
import { joinLines, linesOf } from "../../../src/onboard/prose.js";

function mapped(host, text) {
  const { lines, remainder } = mapNames(text, TOOL_NAMES[host]);
  return { text: joinLines(lines), left: remainder.flatMap(({ names }) => names) };
}

test.each([
  ["codex", "Use the Bash tool to build.", "Use the `exec_command` tool to build."],
  ["codex", "Make a Bash tool call.", "Make an `exec_command` tool call."],
  ["gemini", "An Edit tool call fails.", "A `replace` tool call fails."],
  ["codex", "Search with the Read, Grep and Glob tools.", "Search with the `exec_command` tool."],
  ["codex", "Use Read, Grep, and Edit.", "Use `exec_command` and `apply_patch`."],
  ["gemini", "Use `Glob`, `Grep`, and `Read` to scan.", "Use `glob`, `grep_search`, and `read_file` to scan."],
  ["pi", "Open it with the **Read** tool.", "Open it with the **`read`** tool."],
  ["pi", "Read the file with the Read\ntool.", "Read the file with the `read`\ntool."],
  ["pi", "Use Edit to change it.", "Use `edit` to change it."],
  ["codex", "Use Task to start a subagent.", "Use `spawn_agent` to start a subagent."],
  ["pi", "Use Bash to run it, then the Read tool.", "Use `bash` to run it, then the `read` tool."],
  ["pi", "Never use the Write tool.", "Never use the `write` tool."],
  ["pi", "設定を Read ツールで読む", "設定を `read` ツールで読む"],
  ["opencode", 'Use Task tool with subagent_type="general".', 'Use `task` tool with subagent_type="general".'],
  [
    "opencode",
    "- Track it in TodoWrite.\r\n\r\n    Use WebFetch.\r\n",
    "- Track it in `todowrite`.\r\n\r\n    Use `webfetch`.\r\n",
  ],
])("for %s, %j is mapped", (host, before, after) => {
  expect(mapped(host, before)).toEqual({ text: after, left: [] });
  expect(mapped(host, after).text).toBe(after);
});

test.each([
  "Read the file, then Edit it.",
  "Task 3 needs a Bash script.",
  "Use Task to build it, and keep the script in Bash.",
  "Write tool descriptions with care.",
  "Give it Read/Write access. Choose Edit > Preferences.",
  "Grep for the old name. Glob patterns are slow.",
  "An AI Agent tool, and Agent tools.",
  "Return `Task`, or implement `Read` and `Write`.",
  "See https://example.com/WebFetch, [this](docs/WebFetch.md) and lib/WebFetch.ts.",
  "Call `client.WebSearch(query)` or `Bash(git add:*)`.",
  "```js\nWebFetch(url); // the Bash tool\n```",
  "````md\n```\nUse the Bash tool\n```\n````",
  "Run:\n\n    echo the Bash tool",
  "---\nname: a\ndescription: Wraps WebFetch\n---\nSteps.",
  "| Claude Code | `WebFetch` |",
  "Set the matcher to the Bash tool.",
])("%j stays as it is, even in a skill that names tools", (text) => {
  const isCodeElsewhere = text.includes("implement");
  const suffix = isCodeElsewhere ? "" : "\n\nUse WebSearch.";
  expect(mapped("gemini", text + suffix)).toEqual({
    text: text + suffix.replace("WebSearch", "`google_web_search`"),
    left: [],
  });
});

test.each([
  ["pi", "Track it in TodoWrite.", ["TodoWrite"]],
  ["gemini", "Then WebFetch the page.", ["WebFetch"]],
  ["codex", "Never use the Write tool.", ["Write"]],
  ["codex", "The Edit and Write tools are slow.", ["Edit", "Write"]],
  ["codex", "Pass `run_in_background: true`.", ["run_in_background"]],
  ["codex", "Use Claude Code's Task tool.", ["Task"]],
])("for %s, %j is left for a model", (host, text, left) => {
  expect(mapped(host, text)).toEqual({ text, left });
});

test.each([
  ["allowed-tools: Read, Bash(git add:*), mcp__a__b\n", 'allowed-tools: "exec_command(git add:*) mcp__a__b"\n'],
  ["allowed-tools:\n  - Edit\n  - Write\n", 'allowed-tools: "apply_patch"\n'],
  ["allowed-tools: [\n  Read,\n  Grep\n]\n", ""],
])("%j never becomes a wider grant", (before, after) => {
  const file = (key) => `---\nname: a\n${key}license: MIT\n---\nSteps.\n`;
  expect(withAllowedTools(linesOf(file(before)), TOOL_NAMES.codex)).toBe(file(after));
});

test.each([
  ["Get https://example.com/a with `curl`, as [[REDACTED_1]]", undefined],
  ["", /empty/],
  ["Get https://example.com/a with WebFetch, as [[REDACTED_1]]", /still names WebFetch/],
  ["Get https://example.com/a with the Bash tool, as [[REDACTED_1]]", /still names/],
  ["Get https://example.com/a as nobody", /placeholder/],
  ["Get https://example.com/a?[[REDACTED_1]]", /URL/],
  ["Get https://example.com/a\n# as [[REDACTED_1]]", /one line/],
  ["Get https://example.com/a with !`id` as [[REDACTED_1]]", /inline command/],
  ["``` https://example.com/a [[REDACTED_1]]", /structure/],
  [`https://example.com/a [[REDACTED_1]] ${"and ".repeat(120)}`, /longer/],
])("the reply %j is judged", (reply, fault) => {
  const passage = passageOf("WebFetch https://example.com/a as hunter2", ["WebFetch"], (text) =>
    text.replace("hunter2", "*"),
  );
  expect(faultIn(reply, passage, TOOL_NAMES.pi)).toEqual(fault && expect.stringMatching(fault));
});

test("a text's lines go back together, and are code where a Markdown parser finds code", () => {
  const block = fc.constantFrom(
    "WORD and `more`.",
    "# WORD",
    "- WORD\n    WORD",
    "1. WORD\n   ```\n   WORD\n   ```",
    "> ```\n> WORD\n> ```",
    "```sh\nWORD\n~~~\nWORD\n```",
    "````md\n```\nWORD\n```\n````",
    "~~~\nWORD\n\nWORD\n~~~",
    "```WORD``` WORD",
    "WORD\n\n    WORD",
    "WORD\n    WORD",
  );
  const codeIn = (nodes) =>
    nodes.flatMap(({ type, value, children = [] }) => (type === "code" ? value : codeIn(children)));
  const wordsIn = (texts) => texts.join(" ").match(/w\d+/g) ?? [];
  fc.assert(
    fc.property(fc.array(block), fc.constantFrom("\n", "\r\n"), (blocks, ending) => {
      let count = 0;
      const text = blocks
        .join("\n\n")
        .replaceAll("WORD", () => `w${count++}`)
        .replaceAll("\n", ending);
      const lines = linesOf(text);
      expect(joinLines(lines)).toBe(text);
      const code = lines.filter(({ kind }) => kind === "code").map((line) => line.text);
      expect(wordsIn(code)).toEqual(wordsIn(codeIn(markdownBlocks(text))));
    }),
  );
});
