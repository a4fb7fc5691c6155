import fc from "fast-check";
import { expect, test } from "vitest";
import { lineOfJsonPath, parseJsonc } from "../../../src/base/jsonc.js";

test("comments, trailing commas and a BOM are allowed", () => {
  expect(parseJsonc('\uFEFF// top\r\n{ "a": [1, /* two */ 2,], "b": null, }', "f")).toStrictEqual({
    a: [1, 2],
    b: null,
  });
});

test.each(["", " \n", "\uFEFF", "// only\n/* comments */"])("%j holds no value", (text) => {
  expect(parseJsonc(text, "f")).toBeUndefined();
});

test.each([
  ['{\n"a": 1\n"b": 2}', "expected a comma", 3],
  ['{\r\n"a": 1,\r\n', "expected a key in double quotes", 3],
  ['{"key": perhaps-a-secret}', "unexpected text without quotes", 1],
  ['{"a": yes}', 'unexpected "yes"', 1],
  ['{"a": "C:\\Users"}', "a backslash in a string must be written \\\\", 1],
  ["{}\n{}", "expected the end of the file", 2],
  ["\n/* open", "a comment is never closed", 2],
  ['[{"a": 1,\n"\\u0061": 2}]', 'the key "a" appears twice', 2],
])("%j is refused: %s", (text, problem, line) => {
  expect(() => parseJsonc(text, "f")).toThrow(
    expect.objectContaining({
      code: "JSON_INVALID",
      message: `Not valid JSON: ${problem}`,
      path: "f",
      line,
      hint: expect.any(String),
    }),
  );
});

test("nesting that would overflow the stack is refused", () => {
  expect(() => parseJsonc("[".repeat(100_000), "f")).toThrow(expect.objectContaining({ code: "JSON_INVALID" }));
});

test("__proto__ is an ordinary key", () => {
  const value = parseJsonc('{"__proto__": {"polluted": true}}', "f");
  expect(Object.entries(value)).toEqual([["__proto__", { polluted: true }]]);
  expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
  expect(value.polluted).toBeUndefined();
});

test("plain JSON reads as JSON.parse reads it", () => {
  fc.assert(fc.property(fc.json(), (text) => void expect(parseJsonc(text, "f")).toEqual(JSON.parse(text))));
});

test.each([
  [[], 2],
  [["a"], 3],
  [["a", 1], 6],
  [["a", 1, "b"], 7],
  [["a", 1, "missing", "b"], 6],
  [["a", 9], 3],
  [[Symbol("a")], 2],
])("the path %o is on line %i", (keys, line) => {
  expect(lineOfJsonPath('\uFEFF// top\n{\n"a":\n[\n0,\n{\n"b": 1}]}', keys)).toBe(line);
});

test("blank text has no lines to point at", () => {
  expect(lineOfJsonPath("\n", ["a"])).toBeUndefined();
});
