import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJsonc } from "../../../src/base/jsonc.js";
import { removeJsonValue, setJsonValue } from "../../../src/base/jsonc-edit.js";

const set = (text, at, value) => setJsonValue(text, at, value, "f");
const remove = (text, at) => removeJsonValue(text, at, "f");

describe("a new key", () => {
  test.each([
    ["an empty object", "{}\n", '{\n  "k": [1, 2]\n}\n'],
    ["one line", '{ "a": 1 }', '{ "a": 1, "k": [1, 2] }'],
    ["tabs, CRLF and a BOM", '\uFEFF{\r\n\t"a": 1\r\n}', '\uFEFF{\r\n\t"a": 1,\r\n\t"k": [1, 2]\r\n}'],
    ["a trailing comma", '{\n  "a": 1,\n}', '{\n  "a": 1,\n  "k": [1, 2],\n}'],
    ["closing comments", '{\n  "a": 1 // a, b\n  // end\n}', '{\n  "a": 1, // a, b\n  // end\n  "k": [1, 2]\n}'],
    ["only a comment", "{ // none\n}", '{ // none\n  "k": [1, 2]\n}'],
  ])("goes last and comes out again: %s", (_, before, after) => {
    expect(set(before, ["k"], [1, 2])).toBe(after);
    expect(remove(after, ["k"])).toBe(before);
  });

  test("gets its parents, in the file's indentation", () => {
    expect(set('{\n\t"a": {}\n}', ["a", "b", "c"], [{ d: [] }])).toBe(
      '{\n\t"a": {\n\t\t"b": {\n\t\t\t"c": [\n\t\t\t\t{\n\t\t\t\t\t"d": []\n\t\t\t\t}\n\t\t\t]\n\t\t}\n\t}\n}',
    );
  });

  test.each([
    ["", '{\n  "k": 1\n}\n'],
    ["\uFEFF \r\n", '\uFEFF{\r\n  "k": 1\r\n}\r\n'],
    ["// mine", '// mine\n{\n  "k": 1\n}\n'],
  ])("starts an object in %j", (before, after) => {
    expect(set(before, ["k"], 1)).toBe(after);
  });

  test("may be called __proto__", () => {
    expect(set("{ }", ["a", "__proto__"], 1)).toBe('{ "a": { "__proto__": 1 } }');
  });

  test("never replaces a parent that is not an object", () => {
    expect(() => set('{\n"a": [1]}', ["a", "b"], 1)).toThrow(
      expect.objectContaining({ code: "JSON_INVALID", message: '"a" must be an object', path: "f", line: 2 }),
    );
  });
});

describe("an existing key", () => {
  test("changes only its value", () => {
    expect(set('{ "a" /* x */ :  1 , // y\n"b": 2}', ["a"], "v")).toBe('{ "a" /* x */ :  "v" , // y\n"b": 2}');
  });

  test("is left as written when its value is the same", () => {
    const text = '{"a": { "y": 1.0, /* c */ "x": 2 }}';
    expect(set(text, ["a"], { x: 2, y: 1, z: undefined })).toBe(text);
  });

  test("keeps its array's comments and layout as items come and go", () => {
    const before = '{\n  "a": [\n    // why\n    "x" // because\n  ]\n}';
    const after = '{\n  "a": [\n    // why\n    "x", // because\n    "y",\n    "z"\n  ]\n}';
    expect(set(before, ["a"], ["x", "y", "z"])).toBe(after);
    expect(set(after, ["a"], ["x"])).toBe(before);
  });

  test.each([
    ["[]", [1, 2], "[1, 2]"],
    ["[1, 2, 3]", [2, 4], "[2, 4]"],
    ["[\n1\n]", [2, 3], "[2, 3]"],
  ])("turns the array %j into %j", (before, value, after) => {
    expect(set(`{"a": ${before}}`, ["a"], value)).toBe(`{"a": ${after}}`);
  });
});

test.each([
  ['{ "k": 1, "b": 2 }', '{ "b": 2 }'],
  ['{ "a": 0, "k": 1, "b": 2 }', '{ "a": 0, "b": 2 }'],
  ['{\n  // above\n  "k": 1, // beside\n  "b": 2\n}', '{\n  // above\n  // beside\n  "b": 2\n}'],
  ['{\n  "a": 0, // a\n  "k": 1 }', '{\n  "a": 0 // a\n  }'],
  ['{\n  "a": 0\n  , "k": 1\n}', '{\n  "a": 0\n}'],
  ['{"a": {"k": 1}}', '{"a": {"k": 1}}'],
  ["", ""],
])("removing k from %j leaves %j", (before, after) => {
  expect(remove(before, ["k"])).toBe(after);
});

test("broken text is never edited", () => {
  const invalid = expect.objectContaining({ code: "JSON_INVALID" });
  expect(() => set('{"a": 1', ["b"], 1)).toThrow(invalid);
  expect(() => remove('{"a": 1, "a": 2}', ["a"])).toThrow(invalid);
});

describe("in generated files", () => {
  const pieces = fc.constantFrom(" ", "\t", "\n", "\n  ", "\n", '// c, "}\n', "/* c, ] */", "/* c\n // */");
  const gap = fc.array(pieces, { maxLength: 3 }).map((parts) => parts.join(""));
  const scalar = fc.constantFrom("1", "null", "true", '"a, }"');
  const container = (open, close, member) =>
    fc.tuple(fc.array(fc.tuple(gap, member, gap), { maxLength: 3 }), fc.boolean(), gap).map(([rows, comma, end]) => {
      const members = rows.map(([lead, text, tail], i) => lead + (open === "{" ? `"k${i}": ` : "") + text + tail);
      return open + members.join(",") + (comma && rows.length > 0 ? "," : "") + end + close;
    });
  const file = (body) =>
    fc
      .tuple(fc.constantFrom("", "\uFEFF"), gap, body, gap, fc.constantFrom("\n", "\r\n"))
      .map(([bom, lead, text, tail, eol]) => (bom + lead + text + tail).replaceAll("\n", eol));
  const flat = container("{", "}", scalar);
  const nested = file(container("{", "}", fc.oneof(flat, scalar)));
  const json = fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value)));
  const parse = (text) => parseJsonc(text, "f");
  const comments = (text) => text.match(/\/\/[^\r\n]*|\/\*[\s\S]*?\*\//g) ?? [];

  test("a new key is set, follows the line endings, and is removed without a trace", () => {
    const property = fc.property(nested, json, (text, value) => {
      const expected = parse(text);
      const inner = expected.k0 instanceof Object;
      // `{}` and a pair of braces on adjacent lines look the same once they hold a key.
      fc.pre(!(inner ? /"k0": \{\r?\n[ \t]*\}/.test(text) : /\{\r?\n[ \t]*\}/.test(text) && !("k0" in expected)));
      (inner ? expected.k0 : expected).new = value;
      const at = inner ? ["k0", "new"] : ["new"];
      const edited = set(text, at, value);
      expect(parse(edited)).toEqual(expected);
      expect(edited).not.toMatch(text.includes("\r\n") ? /(?<!\r)\n/ : /\r/);
      expect(remove(edited, at)).toBe(text);
    });
    fc.assert(property, { numRuns: 1000 });
  });

  test("removing any key keeps the other values and every comment", () => {
    const property = fc.property(file(flat), fc.constantFrom("k0", "k1", "k2"), (text, key) => {
      const { [key]: _, ...others } = parse(text);
      const edited = remove(text, [key]);
      expect(parse(edited)).toEqual(others);
      expect(comments(edited)).toEqual(comments(text));
    });
    fc.assert(property, { numRuns: 1000 });
  });

  test("replacing an array keeps every comment", () => {
    const text = file(container("[", "]", scalar).map((array) => `{"a": ${array}}`));
    const items = fc.array(fc.constantFrom(1, null, true, "a, }", { b: [1] }), { maxLength: 4 });
    const property = fc.property(text, items, fc.boolean(), (before, more, appends) => {
      const a = appends ? [...parse(before).a, ...more] : more;
      const edited = set(before, ["a"], a);
      expect(parse(edited)).toEqual({ a });
      expect(comments(edited)).toEqual(comments(before));
    });
    fc.assert(property, { numRuns: 1000 });
  });
});
