import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { hitsOf, RULES } from "../../../src/frontend/rules.js";
import { colourOf } from "../../../src/frontend/styles/colour.js";
import { styleAttributeBlocks, styleObjectBlocks } from "../../../src/frontend/styles/inline.js";
import { parseStyles } from "../../../src/frontend/styles/sheet.js";
import { classBlocks } from "../../../src/frontend/styles/tailwind/classes.js";

/** One row for each declaration: its line, where it applies, and what it sets. */
const rows = (blocks) =>
  blocks.flatMap(({ conditions, selectors, declarations }) => {
    const where = [...conditions.map(({ kind, text }) => `<${kind} ${text}>`), ...selectors].join(" | ");
    return declarations.map(({ line, property, value }) => `${line} ${where} { ${property}: ${value} }`);
  });
const evidence = (blocks) => blocks.flatMap(({ declarations }) => declarations.map((one) => one.evidence));
const classes = (text) => classBlocks(text.split(" ").map((name) => ({ name, line: 1, branch: [] })));

describe("style sheets", () => {
  test("nesting is resolved, and lines count from where the sheet begins", () => {
    const scss = `// it's a comment
      .a, .b {
        &-x > [href*="&"] { WIDTH: #{$w}px !important; }
        @media print { .dark & { top: 0 } }
        @include ring;
        @apply ml-1
          hover:w-px;
      }
      @layer base { @keyframes up { to { top: 1px } } }`;
    expect(rows(parseStyles(scss, "scss", 11).blocks)).toEqual([
      "15 .a | .b { @include: ring }",
      "16 .a | .b { margin-left: 0.25rem }",
      '13 .a-x > [href*="&"] | .b-x > [href*="&"] { width: #{$w}px }',
      "14 <media print> | .dark .a | .dark .b { top: 0 }",
      "17 <variant hover> | .a | .b { width: 1px }",
      "19 <keyframes up> | to { top: 1px }",
    ]);
  });

  test("Less has variables, mixins and comments of its own", () => {
    const less =
      "@w: 1px; // it's (\n.a { // '\n  .ring(2px); // \"\n  .@{name} { width: @w; mask: url(//a.test/b) }\n}";
    expect(rows(parseStyles(less, "less").blocks)).toEqual([
      "1 & { @w: 1px }",
      "3 .a { @include: (2px) }",
      "4 .a .@{name} { width: @w }",
      "4 .a .@{name} { mask: url(//a.test/b) }",
    ]);
  });

  test("evidence is the declaration as it was written, on one line", () => {
    const { blocks } = parseStyles("a {\r\n  Transition :\r\n    all 1s  !important; top:0 }", "css");
    expect(evidence(blocks)).toEqual(["Transition : all 1s !important", "top:0"]);
  });

  test("an HTML comment's marks round a sheet are ignored", () => {
    expect(rows(parseStyles("\n<!--\na { top: 0 }\n-->\n", "css").blocks)).toEqual(["3 a { top: 0 }"]);
  });

  test("a source map that a comment names is not opened", () => {
    const css = "a { top: 0 }\n/*# sourceMappingURL=data:application/json;broken,x */";
    expect(rows(parseStyles(css, "css").blocks)).toEqual(["1 a { top: 0 }"]);
  });

  test.each([
    ["css", "a { top: 0 }\nb {", 6, "unclosed block"],
    [
      "css",
      `${"a,".repeat(999)}a{${"top:0;".repeat(999)}}`,
      5,
      "the selectors and declarations combine into more than 250,000 styles",
    ],
    ["scss", ":){}", 5, "a syntax error somewhere in these styles"],
    ["sass", "a\n  top: 0", 5, "styles in sass are not read, only CSS, SCSS and Less"],
    ["stylus", "a\n  top 0", 5, "styles in stylus are not read, only CSS, SCSS and Less"],
    ["css", "a{".repeat(200) + "}".repeat(200), 5, "rules are nested more than 100 deep"],
    ["scss", "&&&&a{".repeat(30) + "}".repeat(30), 5, "the nested selectors expand to more than a million characters"],
  ])("what cannot be read is a failure with its line: %s, case %#", (language, text, line, cause) => {
    expect(parseStyles(text, language, 5)).toEqual({ failure: { line, cause } });
  });

  test("no sheet makes a parser or a rule throw", () => {
    const word = fc.constantFrom(
      ...`( ) , / " ' \\ // /* */ & : ; { } @a .a #{ $a @{ - 0 4px 1s # #fff red rgba( rgb( oklch( color( color-mix(
        linear-gradient( cubic-bezier( var( clamp( blur( none % e 1e999 @apply !important each( when`.split(/\s+/),
      " ",
      "\n",
    );
    const words = fc.array(word, { maxLength: 8 }).map((parts) => parts.join(""));
    const property = fc.constantFrom("background", "box-shadow", "transition", "font", "filter", "overflow-x");
    const script = { calls: [], reads: [], strings: [], imports: [], ternaries: [], listeners: [] };
    fc.assert(
      fc.property(fc.constantFrom("css", "scss", "less"), words, property, words, (language, head, name, value) => {
        for (const text of [`a{${name}:${value}}`, `${head}{${name}:hidden}`]) {
          const { blocks, failure } = parseStyles(text, language);
          const file = { path: "a.css", styles: blocks ?? [], roots: [], elements: [], texts: [], unread: [], script };
          const lines = failure ? [failure] : RULES.flatMap((rule) => hitsOf(rule, file));
          expect(lines.filter(({ line }) => !(line >= 1 && line <= text.split("\n").length))).toEqual([]);
        }
      }),
      { seed: 9, numRuns: 300 },
    );
  });
});

test("a style attribute keeps its good declarations, each on its line", () => {
  const blocks = styleAttributeBlocks("top:0; /* left: 0;\n*/ oops;\n background: url(a;b) ;;\ntop:0", 3, {});
  expect(rows(blocks)).toEqual(["3  { top: 0 }", "5  { background: url(a;b) }", "6  { top: 0 }"]);
});

test("a style object's keys and numbers are read as React reads them", () => {
  const entries = Object.entries({ WebkitMask: "none", maxWidth: 9, lineHeight: 2, "--myGap": 4, top: undefined });
  const blocks = styleObjectBlocks([...entries, []].map(([key, value]) => ({ key, value, line: 1, evidence: "" })));
  expect(blocks[0].declarations.map(({ property, value }) => [property, value])).toEqual([
    ["-webkit-mask", "none"],
    ["max-width", "9px"],
    ["line-height", "2"],
    ["--myGap", "4"],
    ["top", "var(--unknown)"],
    ["@include", "var(--unknown)"],
  ]);
});

describe("Tailwind", () => {
  test.each([
    ["md:hover:!-ml-1.5", "<variant md> | <variant hover> { margin-left: -0.375rem }"],
    ["w-[calc(100%_-_1px)]!", " { width: calc(100% - 1px) }"],
    ["[&:not(a)]:w-(--side)", "<variant [&:not(a)]> { width: var(--unknown) }"],
    ["-tw-mr-px", " { margin-right: -1px }"],
    ["[font-family:Open_Sans]", " { font-family: Open Sans }"],
    ["text-[2rem]/[1.1]", " { font-size: 2rem }"],
    ["shadow-[#f00]/[.5] shadow-lg", " { box-shadow: 0 10px 15px color-mix(in oklab, #f00 50%, transparent) }"],
  ])("%s", (text, row) => {
    expect(rows(classes(text))).toEqual([`1 ${row}`]);
  });

  test("other classes give nothing", () => {
    expect(classes("card constructor w-constructor text-[#fff] bg-cover to-do fixed-top font-[600] - :")).toEqual([]);
  });

  test("a gradient's evidence is all of its classes", () => {
    expect(evidence(classes("from-red-500 bg-linear-to-r to-white hover:to-black"))).toEqual([
      "bg-linear-to-r from-red-500 to-white",
      "bg-linear-to-r from-red-500 hover:to-black",
    ]);
  });
});

test("one colour has one hue in every notation", () => {
  const notations = ["rebeccapurple", "#639", "rgb(102, 51, 153)", "hsl(270 50% 40%)", "oklch(44% 0.16 303.4)"];
  expect(notations.map((word) => Math.round(colourOf(word).hue))).toEqual([303, 303, 303, 303, 303]);
  expect(["400", "add", "inset", "rgb(var(--a))", "rgb(1px 0 0)", "constructor"].filter(colourOf)).toEqual([]);
});

test("a Tailwind class comes apart into the variants that it was given, whatever their brackets hold", () => {
  const variant = fc.constantFrom(
    "md",
    "dark",
    "[&:hover]",
    "[&:not(:focus)]",
    "supports-[display:grid]",
    "data-[a=b]",
  );
  const utility = fc.constantFrom("w-[length:2px]", "w-[2px]", "!w-[2px]", "w-[2px]!", "tw-w-[2px]");
  fc.assert(
    fc.property(fc.array(variant, { maxLength: 4 }), utility, (variants, name) => {
      expect(classes([...variants, name].join(":"))).toMatchObject([
        { conditions: variants.map((text) => ({ text })), declarations: [{ property: "width", value: "2px" }] },
      ]);
    }),
  );
});
