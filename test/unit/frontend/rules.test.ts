import { describe, expect, test } from "vitest";
import { parseFile } from "../../../src/frontend/parse/parse-file.js";
import { hitsOf, RULES } from "../../../src/frontend/rules.js";
import { casesIn } from "../../support/frontend-cases.js";

const TABLES = Object.values(import.meta.glob("./cases/*.ts", { eager: true, import: "default" })).flatMap(
  Object.entries,
);

describe.each(TABLES)("%s", (id, { fires, spares }) => {
  async function expectLines(cases) {
    const rule = RULES.find((candidate) => candidate.id === id);
    const wrong = [];
    for (const { path, text, lines } of cases) {
      const { file, failure } = await parseFile(path, text);
      const found = failure ?? hitsOf(rule, file).map(({ line }) => line);
      if (JSON.stringify(found) !== JSON.stringify(lines)) wrong.push({ path, text, lines, found });
    }
    expect(wrong).toEqual([]);
  }

  test("fires on the right lines", () => expectLines(casesIn(fires)));
  test("spares near misses", () => expectLines(casesIn(spares).map((one) => ({ ...one, lines: [] }))));
});
