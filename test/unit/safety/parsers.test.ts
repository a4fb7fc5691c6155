// The parsers that kitbag wrote itself, and that have no property test beside their other tests.
import { join } from "node:path";
import fc from "fast-check";
import yaml from "js-yaml";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { splitWords } from "../../../src/authoring/shell-words.js";
import { parseTaskTable } from "../../../src/authoring/task-table.js";
import { withoutCredentials } from "../../../src/base/credentials.js";
import { unlessBroken } from "../../../src/base/errors.js";
import { staysBelow } from "../../../src/base/paths.js";
import { oneLine } from "../../../src/base/text.js";
import { parseGithubUri } from "../../../src/catalog/github-uri.js";
import { readJsonFile } from "../../../src/catalog/json-file.js";
import { readInstructionFile, withImports } from "../../../src/context/instruction-file.js";
import { firstSentence } from "../../../src/disclosure/standing-index-line.js";
import { anchorCommand } from "../../../src/hosts/hook-paths.js";
import { editOption, optionValues } from "../../../src/hosts/launch-arguments.js";
import { bracedOnly } from "../../../src/hosts/server-reading.js";
import { braced } from "../../../src/hosts/server-spelling.js";
import { parseSource } from "../../../src/packages/source.js";
import { parseTemplate, renderTemplate } from "../../../src/portable/template.js";
import { matches } from "../../../src/runtime/hooks/matcher.js";
import { splitPatch } from "../../../src/runtime/hooks/patch.js";
import { firstParagraph } from "../../../src/skill/first-paragraph.js";
import { parseDocument } from "../../../src/skill/front-matter.js";
import { isSkillId, parseSkillReference } from "../../../src/skill/ids.js";
import { manifestFromMarkdown } from "../../../src/skill/markdown-skill.js";
import { tempTree } from "../../support/tree.js";
import { argumentsInShell, awkwardName, awkwardText, controlsIn } from "./awkward.js";

const holds = (...args) => fc.assert(fc.property(...args));
const oneOf = (...pieces) => fc.constantFrom(...pieces);
const some = (item, most = 5) => fc.array(item, { minLength: 1, maxLength: most });
const textOf = (...pieces) => some(oneOf(...pieces), 8).map((all) => all.join(""));
const word = fc.stringMatching(/^[a-z]{2,6}$/);

test("front matter reads as js-yaml wrote it, however the file was saved, and each key is found on its line", () => {
  const data = fc.dictionary(
    word.map((key) => `k${key}`),
    awkwardText,
    { minKeys: 1, maxKeys: 4, noNullPrototype: true },
  );
  holds(data, oneOf("", "\uFEFF", "\n\n"), oneOf("\n", "\r\n"), (values, lead, eol) => {
    const text = `${lead}---\n${yaml.dump(values, { forceQuotes: true, quotingType: '"', lineWidth: -1 })}---\nSteps.`;
    const document = parseDocument(text.replaceAll("\n", eol));
    expect([document.data, document.body, document.diagnostics]).toEqual([values, "Steps.", []]);
    for (const key of Object.keys(values)) expect(text.split("\n")[document.lineOf(key) - 1]).toMatch(`${key}: `);
  });
});

test("damage beside disable-model-invocation never shows the skill", () => {
  const outcomes = new Set();
  const damage = textOf("a: ", "b", '"', "'", "[", "{", "|", ">", " ", "#", ":", "- ", "\t", "\n", "&a ", "? ");
  holds(damage, damage, (before, after) => {
    const text = `---\ndescription: d\n${before}\ndisable-model-invocation: true\n${after}\n---\nSteps.`;
    outcomes.add(unlessBroken(() => manifestFromMarkdown("x", parseDocument(text)).manifest.implicitActivation));
  });
  expect(outcomes).toEqual(new Set([false, undefined]));
});

test("allowed-tools gives the same tools from spaces, commas and a list", () => {
  const tool = fc
    .tuple(word, fc.option(textOf("git", " ", ",", "*", ":", "(a b)")))
    .map(([name, of]) => (of ? `${name}(${of})` : name));
  holds(some(tool), (tools) => {
    for (const written of [tools, tools.join(" "), tools.join(", ")]) {
      const document = parseDocument(`---\nallowed-tools: ${JSON.stringify(written)}\n---\nSteps.`);
      expect(manifestFromMarkdown("x", document).manifest.allowedTools).toEqual(tools);
    }
  });
});

test("the first paragraph is the one that a Markdown parser finds", () => {
  const prose = some(word).map((words) => words.join("\n"));
  const other = oneOf(
    "# Title",
    "Title\n===",
    "```\ncode\n\nmore\n```",
    "~~~~\n~~~\ncode\n~~~~",
    "<!-- a\n\nb -->",
    "***",
  );
  holds(fc.array(other, { maxLength: 4 }), prose, fc.array(fc.oneof(other, prose), { maxLength: 2 }), (...blocks) => {
    const body = blocks.flat().join("\n\n");
    const { start, end } = fromMarkdown(body).children.find(({ type }) => type === "paragraph").position;
    expect(firstParagraph(body)).toBe(oneLine(body.slice(start.offset, end.offset)));
  });
});

test("the first sentence ends at the first full stop between sentences, and is always short and printable", () => {
  const sentence = some(word).map((words) => `Use e.g. ${words.join(" ")} v1.2 now.`);
  holds(some(sentence), awkwardText, (sentences, text) => {
    expect(firstSentence(sentences.join("\n"))).toBe(sentences[0]);
    const cut = firstSentence(text.repeat(100));
    expect([[...cut].length <= 160, controlsIn(cut)]).toEqual([true, []]);
  });
});

test("a skill's reference comes apart as it was put together", () => {
  holds(
    awkwardName.filter(isSkillId),
    oneOf("", "@kit/", "@a/b/"),
    fc.option(fc.nat(), { nil: undefined }),
    (id, scope, version) => {
      expect(parseSkillReference(`${scope}${id}${version === undefined ? "" : `@${version}`}`)).toEqual({
        name: scope + id,
        id,
        version,
      });
    },
  );
});

test("a template loses no character, and a host's file is read by the same rule", () => {
  holds(textOf("$", "{", "}", "${A}", "${", "A", ":-", "${A:-", "1", "\n"), (text) => {
    expect(renderTemplate(parseTemplate(text), braced)).toBe(text);
    expect(bracedOnly(text).filter(Boolean)).toEqual(parseTemplate(text));
  });
});

test("a template with a million unclosed variables is text", () => {
  const unclosed = "${a:-".repeat(1_000_000);
  expect(parseTemplate(`\${A}${unclosed}`)).toEqual([{ name: "A" }, unclosed]);
});

test("a github:// URI comes apart as it was put together, or is refused before it can name an option or a parent", () => {
  holds(word, word, word, some(word), (owner, repository, ref, folders) => {
    const [head, path] = [`github://${owner}/${repository}`, folders.join("/")];
    for (const uri of [`${head}@${ref}/${path}`, `${head}/${path}@${ref}`])
      expect(parseGithubUri(uri)).toEqual({ remote: { owner, repository, ref }, path });
  });
  holds(textOf("a", "b", "/", "@", "..", ".", "-", "\\", " "), (rest) => {
    const found = unlessBroken(() => parseGithubUri(`github://o/r${rest}`));
    expect([staysBelow(found?.path ?? ""), found?.remote.ref?.[0] === "-"]).toEqual([true, false]);
  });
});

test("a source keeps the host that the URL parser finds, and loses its password", () => {
  const secret = textOf("p", "@", ":", "%40", "!").map((text) => `secret${text}`);
  holds(word, secret, oneOf("", ".git", "/", "/tree/main/a", "?a=b#c"), (name, password, rest) => {
    const typed = `https://me:${password}@${name}.example/o/r${rest}`;
    const { url } = parseSource(typed, { cwd: "/", home: "/" });
    expect(new URL(url)).toMatchObject({ host: new URL(typed).host, username: "", password: "" });
    expect(withoutCredentials(`Cannot reach ${typed}.`)).not.toContain("secret");
  });
});

const SHELL_PIECES = [
  "a",
  " ",
  "'a b'",
  '"a b"',
  "\\ ",
  '"\\""',
  "'\"'",
  "\\'",
  '"\\\\"',
  "''",
  "./run.sh",
  "lib/x.js",
  "no/such",
];

test("a command line has the words that a real shell finds", () => {
  const lines = fc.sample(textOf(...SHELL_PIECES), 300).map((line) => `x${line}x`);
  expect(lines.map(splitWords)).toEqual(
    argumentsInShell(
      "show",
      lines.map((line) => `show ${line}`),
    ),
  );
});

test("anchoring a hook's command changes, for a real shell, only the words that name its own files", () => {
  const files = new Map([["run.sh"], ["lib/x.js"]]);
  const commands = fc
    .sample(textOf(...SHELL_PIECES, " ./run.sh ", ' "lib/x.js" '), 300)
    .map((line) => `show x ${line} x`);
  const anchored = commands.map((command) => `CLAUDE_PLUGIN_ROOT='/a $b'; ${anchorCommand({ command }, { files })}`);
  const moved = (text) => (files.has(join(text)) ? join("/a $b", text) : join(text));
  const normal = (calls, change) => calls.map((words) => words.map((text) => change(text)));
  expect(normal(argumentsInShell("show", anchored), join)).toEqual(normal(argumentsInShell("show", commands), moved));
});

test("a matcher that lists names matches those and no other", () => {
  holds(some(word), oneOf("|", ", "), word, (names, separator, other) => {
    for (const name of [...names, other, `${names[0]}x`])
      expect(matches(names.join(separator), name)).toBe(names.includes(name));
  });
});

test("a patch gives each file as it was written, whatever its lines look like, and goes back together", () => {
  const lines = some(oneOf("a", "", " b", "+c", "-d", "@@", "*** End Patch", "*** Add File: other"));
  holds(some(fc.tuple(word, lines)), (files) => {
    const parts = files.flatMap(([name, content]) => [`*** Add File: ${name}`, ...content.map((line) => `+${line}`)]);
    const command = ["*** Begin Patch", ...parts, "*** End Patch"].join("\n");
    const { calls, restore } = splitPatch({ calls: [{ input: { command } }], restore: ([input]) => input }, "/");
    const inputs = calls.map(({ input }) => input);
    expect(inputs).toEqual(
      files.map(([name, content]) => ({ file_path: `/${name}`, content: `${content.join("\n")}\n` })),
    );
    expect(restore(inputs)).toEqual({ command });
  });
});

test("a host's option is found in every spelling, and nothing after -- is touched", () => {
  const spelled = fc.tuple(oneOf("--name ", "--name=", "-n ", "-n=", "-n"), word);
  holds(some(spelled), (options) => {
    const argsWith = (edit) => [
      ...options.flatMap(([lead, value]) => `other ${lead}${edit(value)}`.split(" ")),
      "--",
      "-nx",
    ];
    const [args, upper] = [argsWith(String), (value) => value.toUpperCase()];
    expect(optionValues(args, ["--name", "-n"])).toEqual(options.map(([, value]) => value));
    expect(editOption(args, ["--name", "-n"], upper)).toEqual(argsWith(upper));
  });
});

test("a table of tasks reads as a spreadsheet wrote it", () => {
  const task = textOf("do", " ", ",", ";", '"', "\n", "#", "한").map((text) => `a${text}z`);
  holds(
    some(
      fc.tuple(
        word.map((id) => `s-${id}`),
        task,
      ),
    ),
    oneOf("\t", ",", ";"),
    (rows, separator) => {
      const lines = rows.map(([id, text]) => `${id}${separator}"${text.replaceAll('"', '""')}"`);
      const tasks = parseTaskTable([`expected${separator}task`, ...lines].join("\n"), "tasks");
      expect(tasks.map(({ expected, task }) => [...expected, task])).toEqual(rows);
    },
  );
});

test("an instruction file imports what a Markdown parser finds outside code", () => {
  const root = tempTree({ "a.md": "A", "b.md": "B", "c.md": "C" });
  const block = fc.tuple(
    oneOf("@X", "See @X now", "`@X`", "a ` @X ` b", "```\n@X\n```", "me@X", "@X5"),
    oneOf("a.md", "b.md", "c.md"),
  );
  const proseOf = ({ type, value, children = [] }) => (type === "text" ? [value] : children.flatMap(proseOf));
  holds(some(block), (blocks) => {
    const text = blocks.map(([shape, name]) => shape.replace("X", name)).join("\n\n");
    const head = join(root, "AGENTS.md");
    const files = withImports(head, root, (path) =>
      path === head ? { path, real: path, text } : readInstructionFile(path),
    );
    const named = proseOf(fromMarkdown(text))
      .flatMap((prose) => prose.split(" "))
      .filter((one) => /^@.\.md$/.test(one));
    expect(files.slice(1).map(({ path }) => path)).toEqual([...new Set(named)].map((one) => join(root, one.slice(1))));
  });
});

test("each key of an index is placed on its line", () => {
  const gaps = fc.sample(fc.tuple(fc.nat(3), fc.nat(300)), 200);
  const text = `{${gaps.map(([breaks, width], at) => `${"\n".repeat(breaks)}"k${at}":"${"x".repeat(width)}"`).join()}}`;
  const file = readJsonFile(join(tempTree({ "index.json": text }), "index.json"));
  const lineOf = (key) => text.split("\n").findIndex((line) => line.includes(`"${key}"`)) + 1;
  expect(Object.keys(file.data).map((key) => file.at(key).line)).toEqual(Object.keys(file.data).map(lineOf));
});
