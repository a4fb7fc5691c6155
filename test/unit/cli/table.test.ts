import fc from "fast-check";
import stringWidth from "fast-string-width";
import { expect, test } from "vitest";
import { table } from "../../../src/cli/table.js";
import { createTerminal } from "../../../src/cli/terminal.js";

function printed(lines, columns) {
  let text = "";
  const stream = { isTTY: columns !== undefined, columns, write: (more) => (text += more) };
  createTerminal("/", { NO_COLOR: "1" }, { stdout: stream, stderr: stream }).print(lines);
  return text.split("\n").slice(0, -1);
}

const HEADING = ["ID", "FROM", "WHAT"];
const ROWS = [
  ["发布", "package acme-skills", "发布新版本时使用，先跑测试，再打标签，最后推送"],
  ["systematic-debugging", "builtin", "Use when a test fails and the cause is not known"],
];

test("wide characters keep the columns in line, and prose is cut to the terminal", () => {
  expect(printed(table(HEADING, ROWS, { prose: true }), 70)).toEqual([
    "ID                    FROM                 WHAT",
    "发布                  package acme-skills  发布新版本时使用，先跑测试…",
    "systematic-debugging  builtin              Use when a test fails and…",
  ]);
});

test("other text wraps, moves below its row, or makes each row a record", () => {
  const [, ...rows] = ROWS;
  expect(printed(table(HEADING, rows), 60).slice(1)).toEqual([
    "systematic-debugging  builtin  Use when a test fails and the",
    "                               cause is not known",
  ]);
  expect(printed(table(HEADING, rows), 40).slice(1)).toEqual([
    "systematic-debugging  builtin",
    "  Use when a test fails and the cause is",
    "  not known",
  ]);
  expect(printed(table(HEADING, ROWS, { prose: true }), 40).slice(3)).toEqual([
    "systematic-debugging",
    "  FROM  builtin",
    "  WHAT  Use when a test fails and the c…",
  ]);
});

test("a last column that says nothing makes room for the others", () => {
  const lines = table(["CAPABILITY", "STATUS", "WHY"], [["artifact.render", "operator-controlled", ""]]);
  expect(printed(lines, 40)).toEqual(["CAPABILITY       STATUS", "artifact.render  operator-controlled"]);
});

test("in a pipe a row is one line, with all of a description that the spec allows", () => {
  const description = `${"word ".repeat(203)}needle`;
  expect(printed(table(["ID", "WHAT"], [["a", description]], { prose: true }))).toEqual([
    "ID  WHAT",
    `a   ${description}`,
  ]);
});

test("at any width every word is whole, every line fits, and no cell starts a row of its own", () => {
  const word = fc.string({ unit: fc.constantFrom("a", "é", "宽", "🙂", "𠀀"), minLength: 1, maxLength: 18 });
  const text = fc.array(word, { maxLength: 8 }).map((words) => words.join(" "));
  const rows = fc.array(fc.tuple(word, text, word, text), { minLength: 1, maxLength: 12 });
  const property = fc.property(rows, fc.integer({ min: 40, max: 200 }), fc.boolean(), (cells, width, prose) => {
    const lines = printed(table(["A", "B", "C", "D"], cells, { prose }), width);
    expect(lines.filter((line) => stringWidth(line) > width)).toEqual([]);
    const kept = cells.flatMap((row) => (prose ? row.slice(0, -1) : row).flatMap((cell) => cell.match(/\S+/g) ?? []));
    expect(lines.join(" ").split(/ +/)).toEqual(expect.arrayContaining(kept));
    expect(lines.filter((line) => /^[^ A]/.test(line)).map((line) => line.split(" ")[0])).toEqual(
      cells.map(([id]) => id),
    );
  });
  fc.assert(property, { numRuns: 100 });
});
