import { describe, expect, test } from "vitest";
import { declarationsOf, modelOf, outline } from "../../../support/frontend-model.js";

describe("the class names in", () => {
  test.each([
    ['cn("a", b && "c", [d ? "e" : "f"], { g: h, "i j": true, k: false }, l)', ".a .c[a0] .e[b0] .f[b1] .g[c0] .i .j"],
    ["`a b-${c} ${d}-e f`", ".a .f"],
    ['`a${b ? " c" : ""}`', ".a .c[a0]"],
    ['`text-${a ? "red" : "blue b"}`', ".b[a1]"],
    ['"a " + b + " c" + d', ".a"],
    ['["a", b || "c"].filter(Boolean).join(" ")', ".a .c[a1]"],
    ['lookUp("a", b === "c")', ""],
    ["cn(FIXED, changing, twice, looped)", ".fixed"],
    ["button({ size })", ".base .small[a0] .large[a1] .both[b0]"],
  ])("%s", async (expression, expected) => {
    const file = await modelOf(
      "tsx",
      `const FIXED = "fixed", twice = "no", looped = cn(looped); let changing = "no";
      const button = cva("base", {
        variants: { size: { s: "small", l: "large" } },
        compoundVariants: [{ size: "s", class: "both" }],
        defaultVariants: { size: "s" },
      });
      const A = ({ twice }) => <p className={${expression}} />;`,
    );
    expect(outline(file)).toEqual([`p class=? ${expected}`.trim()]);
  });
});

test.each([
  ['const a = cva(cn("w-[1px]",\n  "hidden"));', ["1  width: 1px", "2  display: none"]],
  ['const a = cn("hidden");\n<p className={a} />', ["1 <p> display: none"]],
  [
    "<p style={{ top: 1, opacity: a ? 0.5 : undefined,\n  left: `${b}px`, ...c }} />",
    ["1 <p> top: 1px", "2 <p> left: var(--unknown)px", "2 <p> @include: var(--unknown)", "1 <p>[a0] opacity: 0.5"],
  ],
  ["const a = { top: 0 };\n<p style={b ? a : undefined} />", ["1 <p>[a0] top: 0"]],
  [
    "styled(A).attrs({ width: 1 })<B>`\n  color: ${(c) =>\n    c.d};\n  ${mixin}\n  ${E}:hover & { top: 0 }\n  margin-${f}: 0;\n`",
    ["2 & color: var(--unknown)", "4 & @include: unknown", "6 & margin-unknown: 0", "5 unknown:hover & top: 0"],
  ],
  ["styled.a`${(b) => b.c && css`\n  top: 0;`}`", ["1 & @include: unknown", "2 & top: 0"]],
  ["styled.a`&: ${b},\n  &:active { top: 0 }`", ["2 &:unknown, &:active top: 0"]],
  ["styled.a`${b} ${c}\n  top: 0`", ["1 & @include: unknown", "1 & @include: unknown", "2 & top: 0"]],
  ["css`1px solid red`", []],
  ["keyframes`\n  to { top: 0 }`", ["2 @unnamed to top: 0"]],
  ['styled.a({ top: 1,\n  ":hover": { "@media print": { left: 0 } } })', ["1 & top: 1px", "2 @print &:hover left: 0"]],
  ["<style jsx>{`\n  p { top: ${a}px }`}</style>", ["2 p top: var(--unknown)px"]],
  ["sql`a { top: 0 }`", []],
])("the styles in %s", async (source, expected) => {
  expect(declarationsOf(await modelOf("tsx", source))).toEqual(expected);
});

test("a style attribute keeps its lines round a hole", async () => {
  const file = await modelOf("svelte", '<p style="top: {a\n + 1}px;\n left: 0"></p>');
  expect(declarationsOf(file).map((declaration) => declaration.split(":")[0])).toEqual(["1 <p> top", "3 <p> left"]);
});

test("a style element in TypeScript is read as CSS in a script", async () => {
  const file = await modelOf("vue", `<style lang="ts">\ncss({ ".a": { top: 0 } })</style>`);
  expect(declarationsOf(file)).toEqual(["2 .a top: 0"]);
});
