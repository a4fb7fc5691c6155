import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseToml } from "../../../src/base/toml.js";
import { addTomlEntry, readTomlEntry, removeTomlEntry } from "../../../src/ownership/toml-entry.js";

const AT = ["features", "k"];
const HEADER = "[features] # added by kitbag";
const PAIR = "k = false # added by kitbag";
const read = (text) => readTomlEntry(text, AT, "f");
const add = (text, value = false) => addTomlEntry(text, AT, value, "f");
const remove = (text) => removeTomlEntry(text, AT, "f");

test.each([
  ["an empty file", "", `${HEADER}\n${PAIR}\n`],
  ["only a BOM", "\uFEFF", `\uFEFF${HEADER}\n${PAIR}\n`],
  ["no final newline", "a = 1 # one", `a = 1 # one\n${HEADER}\n${PAIR}`],
  ["the table", "[features]\na = 1 # one\n\n# next\n[b]\n", `[features]\na = 1 # one\n${PAIR}\n\n# next\n[b]\n`],
  ["a quoted header and CRLF", '[ "features" ] # mine\r\n', `[ "features" ] # mine\r\n${PAIR}\r\n`],
  ["dotted keys", "features.x = 1\n[b]\n", `features.x = 1\nfeatures.${PAIR}\n[b]\n`],
  ["only a subtable", "[features.sub]\nk = 1\n", `[features.sub]\nk = 1\n${HEADER}\n${PAIR}\n`],
  ["a header inside a string", 'a = """\n[features]\n"""\n', `a = """\n[features]\n"""\n${HEADER}\n${PAIR}\n`],
])("an entry is added and removed in a file with %s", (_, before, after) => {
  expect(read(before)).toBeUndefined();
  expect(add(before)).toBe(after);
  expect(read(after)).toEqual({ value: false, tagged: true });
  expect(remove(after)).toBe(before);
});

test.each(["features = { a = true }", "features = 1", "[[features]]", "[features]\nk = true", "[features.k]"])(
  "no line can be added to %j",
  (text) => {
    expect(add(text)).toBeUndefined();
  },
);

test("names that need quotes get them", () => {
  expect(addTomlEntry("", ["a.b", "c d"], "e", "f")).toBe('["a.b"] # added by kitbag\n"c d" = "e" # added by kitbag\n');
});

test.each([
  ["[features]\nk = true\n# added by kitbag\n", true],
  ["features.k = 1 # not added by kitbag", 1],
  ["features = { k = 1 } # added by kitbag", 1],
  ['[features]\nk = "# added by kitbag"', "# added by kitbag"],
  [`${HEADER}\nk = true\n`, true],
])("the user's own entry in %j is read and never removed", (text, value) => {
  expect(read(text)).toEqual({ value, tagged: false });
  expect(remove(text)).toBe(text);
});

test.each([
  [`[a]\n${HEADER}\n${PAIR}\nmine = 1\n`, `[a]\n${HEADER}\nmine = 1\n`],
  [`${HEADER}\n# note\n${PAIR}\n[features.sub]\n`, "# note\n[features.sub]\n"],
  [`a = 1\n${HEADER}\n`, "a = 1\n"],
])("removal from %j keeps what the user has written since", (before, after) => {
  expect(remove(before)).toBe(after);
});

test.each([read, add, remove])("a broken file is an error (%#)", (edit) => {
  expect(() => edit("a = 1\n[features")).toThrow(expect.objectContaining({ code: "TOML_INVALID", path: "f", line: 2 }));
});

describe("in generated files", () => {
  const lines = (...choices) => fc.shuffledSubarray(["", "  ", "# [features]", ...choices]);
  const pairs = lines("a=1", "\tb  =  'x' # note", "c = [\n 1, # one\n]", 'd = """\n[features]\nk = 1\n"""', "e.k = 1");
  const table = (...headers) =>
    fc.oneof(
      fc.constant([]),
      fc.tuple(fc.constantFrom(...headers), pairs).map((parts) => parts.flat()),
    );
  const body = fc.oneof(
    fc.tuple(pairs, table("[x]", "[[x]]"), table("[features]", " [ 'features' ] # mine"), table("[features.sub]")),
    fc.tuple(lines("features.x = 1", '"features" . y.z = [\n]', "z = 1"), table("[features.sub]"), table("[x]")),
  );
  const file = fc
    .tuple(fc.constantFrom("", "\uFEFF"), body, fc.constantFrom("\n", "\r\n"))
    .map(([bom, parts, eol]) => bom + parts.flat().join("\n").replaceAll("\n", eol));
  const value = fc.oneof(fc.boolean(), fc.integer(), fc.string({ unit: "binary-ascii" }));
  const parse = (text) => parseToml(text, "f");

  test("adding sets one value, and removing restores every byte", () => {
    fc.assert(
      fc.property(file, value, (text, k) => {
        const added = add(text, k);
        const before = parse(text);
        expect(parse(added)).toEqual({ ...before, features: { ...before.features, k } });
        expect(added).not.toMatch(text.includes("\r\n") ? /(?<!\r)\n/ : /\r/);
        expect(remove(added)).toBe(text);
      }),
    );
  });

  test("keys and tables that the user adds beside ours keep their values", () => {
    const theirs = fc.constantFrom("mine = 1", "[later]\nmine = 1", "# mine");
    fc.assert(
      fc.property(file, theirs, fc.boolean(), (text, line, above) => {
        const pattern = above && !line.startsWith("[") ? /^(?=.*k = false # added)/m : /(?<=false # added by kitbag)/;
        const edited = add(text).replace(pattern, `\n${line}\n`);
        const expected = parse(edited);
        delete expected.features.k;
        expect({ features: {}, ...parse(remove(edited)) }).toEqual(expected);
      }),
    );
  });
});
