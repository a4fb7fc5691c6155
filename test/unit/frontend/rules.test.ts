import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parseFile } from "../../../src/frontend/parse/parse-file.js";
import { hitsOf, RULES } from "../../../src/frontend/rules.js";
import { casesIn, MARKUP, SHEETS } from "../../support/frontend-cases.js";

const TABLES = Object.values(import.meta.glob("./cases/*.ts", { eager: true, import: "default" })).flatMap(
  Object.entries,
);

// Waivers name these ids, and those written for zirv must keep their meaning.
const BLOCKING = {
  a11y: "focus-visible heading-order image-alt media-autoplay paste-blocked positive-tabindex semantic-action viewport-zoom",
};
const ADVISORY = {
  a11y: "dynamic-announcement",
  content: "generic-action generic-ai-copy loading-ellipsis",
  craft: `container-overuse dark-glow decorative-blur emoji-chrome gradient-text hard-offset-shadow overused-font
    pill-overuse purple-blue-gradient unjustified-gradient`,
  form: "autocomplete",
  i18n: "manual-plural physical-properties",
  media: "animated-gif image-dimensions",
  motion: "bounce-easing infinite-animation layout-properties reduced-motion transition-all",
  performance: "font-display layout-read",
  responsive: "fixed-content-width legacy-viewport-height overflow-mask safe-area",
  touch: "small-target",
  typography: "aggressive-tracking oversized-display",
  ux: "autofocus dialog-overscroll placeholder-only-control",
};

const listed = (names, severity) =>
  Object.entries(names).flatMap(([group, text]) => text.split(/\s+/).map((name) => `${group}/${name} ${severity}`));

test("the 44 rules keep their ids and severities", () => {
  const expected = [...listed(BLOCKING, "blocking"), ...listed(ADVISORY, "advisory")];
  expect(expected).toHaveLength(44);
  expect(RULES.map(({ id, severity }) => `${id} ${severity}`).sort()).toEqual(expected.sort());
});

test("each rule has cases that fire and near misses in every syntax that it applies to", () => {
  const gaps = RULES.flatMap(({ id }) => {
    const syntaxesOf = (side) =>
      TABLES.filter(([tabled]) => tabled === id).flatMap(([, table]) =>
        casesIn(table[side]).map(({ syntax }) => syntax),
      );
    const [firing, spared] = [syntaxesOf("fires"), syntaxesOf("spares")];
    const readsSheets = SHEETS.some((syntax) => firing.includes(syntax));
    return [...MARKUP, ...(readsSheets ? SHEETS : [])]
      .filter((syntax) => !firing.includes(syntax) || !spared.includes(syntax))
      .map((syntax) => `${id} in ${syntax}`);
  });
  expect(gaps).toEqual([]);
});

test("the manual lists each rule with its severity and summary", () => {
  const manual = readFileSync(new URL("../../../docs/frontend-rules.md", import.meta.url), "utf8");
  const rows = [...manual.matchAll(/^\| `(\S+)` \| (blocking|advisory) \| (.*?) \|/gm)];
  expect(rows.map((row) => row.slice(1).join(" ")).sort()).toEqual(
    RULES.map(({ id, severity, summary }) => `${id} ${severity} ${summary}`).sort(),
  );
});

describe.each(TABLES)("%s", (id, { fires, spares }) => {
  async function expectLines(cases) {
    const rule = RULES.find((candidate) => candidate.id === id);
    const wrong = [];
    for (const { path, text, lines } of cases) {
      const { file, failure } = await parseFile(path, text);
      const found = failure ?? file.unread[0] ?? hitsOf(rule, file).map(({ line }) => line);
      if (JSON.stringify(found) !== JSON.stringify(lines)) wrong.push({ path, text, lines, found });
    }
    expect(wrong).toEqual([]);
  }

  test("fires on the right lines", () => expectLines(casesIn(fires)));
  test("spares near misses", () => expectLines(casesIn(spares).map((one) => ({ ...one, lines: [] }))));
});

test("a generic action's evidence shows its label", async () => {
  const { file } = await parseFile(
    "a.html",
    '<a href="/x">\n  Learn\n  more\n</a>\n<input type="submit" value="Submit">',
  );
  const rule = RULES.find(({ id }) => id === "content/generic-action");
  expect(hitsOf(rule, file)).toEqual([
    { line: 1, evidence: '<a href="/x">Learn more' },
    { line: 5, evidence: '<input type="submit" value="Submit">' },
  ]);
});

test.each([
  ["a11y/heading-order", 199, (others) => `<><h1 />{a ? <>${others}</> : <h3 />}</>`, "<h2 />"],
  [
    "a11y/semantic-action",
    100,
    (others) => `<>{a ? <>${others}</> : <div onClick={go} />}</>`,
    "<button onClick={go} />",
  ],
])("%s looks past %i elements of another branch, and beyond that keeps silent", async (id, most, page, other) => {
  async function hitsAfter(length) {
    const others = Array.from({ length }, (_, index) => `{b${index} && ${other}}`).join("");
    const { file } = await parseFile("a.jsx", page(others));
    return hitsOf(
      RULES.find((rule) => rule.id === id),
      file,
    );
  }
  expect(await hitsAfter(most)).toHaveLength(1);
  expect(await hitsAfter(most + 1)).toEqual([]);
});
