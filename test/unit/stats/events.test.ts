import { expect, test } from "vitest";
import * as z from "zod/mini";
import { RECORD } from "../../../src/stats/events.js";

const ID_SHAPE = "/^[0-9a-f]{8}$/";

/** The places in a schema that could hold text. A kind of schema that is not known to be safe is one. */
function openPlaces(schema, path = "") {
  const { type, shape, catchall, options, innerType, checks = [] } = schema._zod.def;
  if (["number", "boolean", "enum", "literal"].includes(type)) return [];
  if (type === "optional") return openPlaces(innerType, path);
  if (type === "union") return options.flatMap((option) => openPlaces(option, path));
  if (type === "object" && !catchall)
    return Object.entries(shape).flatMap(([key, inner]) => openPlaces(inner, `${path}.${key}`));
  return type === "string" && checks.some((check) => String(check._zod.def.pattern) === ID_SHAPE) ? [] : [path];
}

test("a record has only numbers, booleans, closed sets and ids", () => {
  expect(openPlaces(RECORD)).toEqual([]);
});

test.each([
  ["a string", z.string()],
  ["a short one", z.string().check(z.maxLength(8))],
  ["hex of any length", z.string().check(z.regex(/^[0-9a-f]+$/))],
  ["one that may be absent", z.optional(z.string())],
  ["a list, even of numbers", z.array(z.number())],
  ["a map, whose keys are text", z.record(z.string(), z.number())],
  ["an object that keeps unknown keys", z.looseObject({})],
  ["anything", z.unknown()],
])("that check would notice a new event with %s", (_, note) => {
  const event = z.union([RECORD.shape.event, z.object({ type: z.literal("new"), note })]);
  expect(openPlaces(z.extend(RECORD, { event }))).toEqual([".event.note"]);
});
