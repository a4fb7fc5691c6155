import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECKOUT } from "../support/sandbox.js";
import { builtLibrary } from "./cli.js";
import { releases } from "./releases.js";
import { breaks, breaksOfEach } from "./shape.js";
import { surface } from "./surface.js";

/** The codes of faults that can no longer arise. A code that was renamed does not belong here. */
const RETIRED_CODES = [];

let reading = null;
function todaysSurface() {
  reading ??= surface();
  return reading;
}

test("all that any release offered to programs is still there", async () => {
  const today = await todaysSurface();
  expect(Object.keys(builtLibrary()).sort()).toEqual(Object.keys(today.functions));
  const codes = [...today.codes, ...RETIRED_CODES];
  for (const { version, surface: promised } of releases()) {
    const names = { promised: promised.types, today: today.types };
    // A program gets the functions, and gives the arguments of a command or tool. A type flows as its functions use it.
    const found = [
      ...breaks(promised.functions, today.functions, "out", names),
      ...Object.keys(promised.types).flatMap((name) => (name in today.types ? [] : `The type ${name} is gone`)),
      ...["commands", "tools"].flatMap((part) => breaksOfEach(promised[part], today[part], "in")),
      ...breaks(promised.settings, today.settings, "in").map((line) => `The setting ${line}`),
      ...promised.codes.flatMap((code) => (codes.includes(code) ? [] : `The code ${code} is gone`)),
    ];
    expect.soft(found, version).toEqual([]);
  }
});

test("docs/api.md names exactly what the package exports", async () => {
  const page = readFileSync(join(CHECKOUT, "docs/api.md"), "utf8");
  const { functions, types } = await todaysSurface();
  const named = [...page.slice(page.indexOf("## Functions")).matchAll(/(?<=`)([a-z]\w+(?=\()|[A-Z][a-z]\w+(?=[`[]))/g)];
  const ofLibrary = Object.keys(types.Library);
  expect(new Set(named.map(([name]) => name).filter((name) => !ofLibrary.includes(name)))).toEqual(
    new Set([...Object.keys(functions), ...Object.keys(types)]),
  );
});
