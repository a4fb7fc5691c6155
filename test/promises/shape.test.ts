import { expect, test } from "vitest";
import { breaks, shapeOfSchema, shapeOfValues } from "./shape.js";

const upTo = (maximum) => shapeOfSchema({ type: "integer", maximum });
const callback = (parameter) => ({ confirm: { "(1)": parameter, "=>": "boolean" } });

// Before, after, and whether that breaks a program that gives the value, and one that gets it.
test.each([
  [{ a: "string" }, { a: "string", "b?": "string" }, false, false],
  [{ a: "string" }, { a: "string", b: "string" }, true, false],
  [{ "a?": "string" }, {}, true, true],
  [{ "a?": "string" }, { a: "string" }, true, false],
  [{ a: "string" }, { "a?": "string" }, false, true],
  [{ "[]": "string" }, { "[]": "number" }, true, true],
  ["string", ["string", "null"], false, true],
  [["string", "null"], "string", true, false],
  [["=a", "=b"], ["=a", "=b", "=c"], false, false],
  [["=a", "=b"], ["=a", "=c"], true, true],
  [["=a", "=b"], "string", false, true],
  ["string", ["=a", "=b"], true, true],
  [[{ type: "=a" }, { type: "=b" }], [{ type: "=a" }, { type: "=b" }, { type: "=c" }], false, false],
  [[{ type: "=a", "n?": "number" }, { type: "=b" }], [{ type: "=a" }, { type: "=b" }], true, true],
  [upTo(20), upTo(50), false, false],
  [upTo(20), upTo(10), true, true],
  [callback({ a: "string" }), callback({ a: "string", b: "string" }), false, true],
  [{ "=>": "void" }, { "(1)": "string", "=>": "void" }, false, true],
  [shapeOfValues([{ a: [] }]), shapeOfValues([{ a: [1] }]), false, false],
  [shapeOfValues([{ a: [{ n: 1 }] }]), shapeOfValues([{ a: [{ n: 1 }, {}] }]), false, true],
  [shapeOfValues([{ env: { A: "a" } }]), shapeOfValues([{ env: { B: "b" } }]), false, false],
])("from %j to %j", (was, now, ...expected) => {
  expect(["in", "out"].map((flow) => breaks(was, now, flow).length > 0)).toEqual(expected);
});
