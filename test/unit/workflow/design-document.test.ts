import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { examineDesign } from "../../../src/workflow/frontend/design-document.js";
import { TEMPLATES } from "../../../src/workflow/templates.js";
import { DESIGN, DESIGN_PARTS, designWith } from "../../support/design.js";
import { CHECKOUT } from "../../support/sandbox.js";

const faults = (text) => examineDesign("design.md", text).faults;
const NAMES = Object.keys(DESIGN_PARTS);
const CLASSES = "(persuade, operate, read or experience)";

test.each([
  ["plain headings", DESIGN],
  ["a BOM, CRLF and trailing space", `\uFEFF${designWith().replaceAll("\n", " \r\n")}`],
  ["no-break spaces", DESIGN.replaceAll("State matrix", "State\u00A0matrix")],
  ["numbered capitals", designWith({}, (name, text, at) => `#### ${at + 1}. ${name.toUpperCase()}:\n${text}`)],
  ["bold headings with emoji", designWith({}, (name, text) => `# 🎨 **${name}** #\n${text}`)],
  ["headings without their space", designWith({}, (name, text) => `##${name}\n${text}\n`)],
  ["underlined headings", designWith({}, (name, text) => `${name}\n-----\n${text}\n`)],
  ["bold lines", designWith({}, (name, text) => `**${name}**\n${text}\n`)],
  ["bare labels", designWith({}, (name, text) => `${name.toLowerCase()}:\n${text}\n`)],
  ["a nested list", designWith({}, (name, text) => `- __${name}__:\n${text.replace(/^/gm, "  ")}`)],
  ["a quotation", DESIGN.replace(/^/gm, "> ")],
  [
    "longer names",
    DESIGN.replace("Surfaces", "Surface classification")
      .replace("Thesis", "Design thesis (one sentence)")
      .replace("Risk", "The justified risk")
      .replace("System", "Design system")
      .replace("Journey", "Complete user journey")
      .replace("State matrix", "Matrix of states"),
  ],
  ["text in the heading", DESIGN.replace("Thesis\n\n", "Thesis — ")],
  [
    "labels under another heading",
    DESIGN.replace("## Thesis\n\n", "## Direction\n\nThesis: ").replace(/\n## (Signature|Risk)\n\n/g, "**$1:** "),
  ],
  [
    "a table of parts",
    DESIGN.replace("## Thesis", "## Direction\n\n| Part | Decision |\n|-|-|\n## Thesis").replace(
      /## (Thesis|Signature|Risk)\n\n(.*)\n\n/g,
      "| $1 | $2 |\n",
    ),
  ],
  [
    "the template's comments left in",
    TEMPLATES.design.replace(/## (.*)\n\n.*\n/g, (all, name) => all + DESIGN_PARTS[name]),
  ],
  ["the skill's example", readFileSync(join(CHECKOUT, "skills/frontend-design/references/design-document.md"), "utf8")],
])("a design is read with %s", (_, text) => {
  expect(faults(text)).toEqual([]);
});

test.each([
  ["Surfaces", "The order board (Operate)."],
  ["Surfaces", "Route | Class\n--- | ---\n`/a|b` | **Operate**\n/pricing | persuades"],
  ["Surfaces", "### /board\n- For bakers\n- Operate\n### /help\nIt is for reading."],
  ["Surfaces", "- Route: /board\n- Class: operate\n- User: a baker"],
  ["Surfaces", "Both are operate:\n- /board\n- /orders"],
  ["Surfaces", "- Operate\n  - /board\n  - /orders"],
  ["Thesis", "面包按炉次烘烤，所以订单按炉次分组。"],
  ["Thesis", "Todo lists hide the oven, so orders are drawn as trays."],
  ["System", "```css\n:root { --ink: #3b2412; }\n```"],
  ["State matrix", "* Loading: grey trays\n* Empty: no orders today"],
  ["State matrix", "| Region | Loading | Empty |\n|-|-|-|\n| Trays | Grey trays | n/a |"],
  ["State matrix", "### Loading\nGrey trays\n### Empty\nNo orders today"],
])("%s may be %j", (name, text) => {
  expect(faults(designWith({ [name]: text }))).toEqual([]);
});

test.each([
  ["Thesis", undefined, "is missing"],
  ["Thesis", "<!-- Bread is baked by the oven load. -->\n\n- \n\n---", "is empty"],
  ["Thesis", TEMPLATES.design.match(/<!-- (One sentence.*) -->/)[1], "is still the template"],
  ["Signature", "_TODO: think of something memorable_", "is only a placeholder"],
  ["Risk", "N/A", 'says only "N/A"'],
  ["Risk", "Inherited", 'says only "Inherited"'],
  ["System", "| Part | Decision | Origin |\n|---|---|---|", "is empty"],
  ["Surfaces", "The board, which is ready.", `names no class ${CLASSES}`],
  ["Surfaces", "- /board: operate\n- /help: for bakers", `gives no class ${CLASSES} to "/help: for bakers"`],
  ["Surfaces", "| Route | Class |\n|-|-|\n| /board | operate |\n| /help | |", `gives no class ${CLASSES} to "/help"`],
  ["State matrix", "All the usual states are handled.", "needs a row or a line for each state"],
  [
    "State matrix",
    "| State | Trays | Form |\n|-|-|-|\n| Empty | No orders | |\n| Error | TBD | Kept |\n| Offline | Old trays |",
    'has an unfilled cell in "Empty", "Error", "Offline"',
  ],
])("%s as %j %s", (name, text, fault) => {
  expect(faults(designWith({ [name]: text }))).toEqual([`${name} ${fault}`]);
});

test("the template, an empty file and a missing one are unwritten, and one part makes it written", () => {
  expect(examineDesign("design.md", TEMPLATES.design.replaceAll("\n", "\r\n"))).toMatchObject({
    isWritten: false,
    faults: NAMES.map((name) => `${name} is still the template`),
  });
  const begun = `${TEMPLATES.design}${DESIGN_PARTS["State matrix"]}`;
  const written = [undefined, " \n", begun].map((text) => examineDesign("design.md", text).isWritten);
  expect(written).toEqual([false, false, true]);
});

test("what only looks like a part is none", () => {
  const missing = NAMES.map((name) => `${name} is missing`);
  expect(faults(`\`\`\`md\n${DESIGN}\`\`\``)).toEqual(missing);
  expect(faults(`<!--\n${DESIGN}\n-->`)).toEqual(missing);
  const Journey = "- User: ticks off a load\n- System: shows the next load";
  expect(faults(designWith({ System: undefined, Journey }))).toEqual(["System is missing"]);
});

test("a document that is too long or too deep is refused", () => {
  for (const text of ["word ".repeat(14_000), "> ".repeat(50)]) expect(() => faults(text)).toThrow(/64 KiB, or nests/);
});

test("in any order and under any mix of headings, exactly the parts that were left out are missing", () => {
  const heading = fc.constantFrom("## NAME", "## 3. NAME:", "## **NAME** ##", "NAME\n---", "##NAME");
  const headings = fc.array(heading, { minLength: NAMES.length, maxLength: NAMES.length });
  fc.assert(
    fc.property(fc.shuffledSubarray(NAMES), headings, fc.constantFrom("\n", " \r\n"), (names, forms, ending) => {
      const sections = names.map((name, at) => `${forms[at].replace("NAME", name)}\n\n${DESIGN_PARTS[name]}\n`);
      const missing = NAMES.filter((name) => !names.includes(name));
      expect(faults(sections.join("\n").replaceAll("\n", ending))).toEqual(missing.map((name) => `${name} is missing`));
    }),
  );
});
