import fc from "fast-check";
import { expect, test } from "vitest";
import { parseFile } from "../../../../src/frontend/parse/parse-file.js";

const MARKUP = ["html", "tsx", "vue", "svelte", "astro"];

test.each([
  ["tsx", "<p>\n<b>\n</p>", 3, "expected corresponding JSX closing tag for <b>"],
  ["tsx", 'const a = "\u2028";\nconst = 1;', 2, "unexpected token"],
  ["vue", "<template>\n<p>\n</template>", 2, "element is missing end tag"],
  ["vue", '<template>\n<p :a="\nb +" /></template>', 3, "unexpected token"],
  ["svelte", "<p></p>\n{#if a}", 2, "block was left open"],
  ["svelte", '<script lang="ts">\n\nconst = 1</script>', 3, "unexpected token"],
  ["svelte", "<p></p>\n<script <script <script ", 2, "the tag <script> never ends"],
  ["astro", "---\nconst a = 1;\n<p>", 1, "the front matter is never closed with ---"],
  ["astro", "---\n\nconst = 1;\n---", 3, "unexpected token"],
  ["astro", "<p>\n{a && <b></b>", 2, "this { is never closed"],
  ["astro", "<p>\n<img a", 2, "the tag <img> never ends"],
  ["scss", "a {\n  b {", 2, "unclosed block"],
  ["sass", "a\n  top: 0", 1, ".sass files are not read"],
])("a broken %s file gives its line and cause: %j", async (extension, text, line, cause) => {
  expect(await parseFile(`view.${extension}`, text)).toEqual({ failure: { line, cause } });
});

test.each([
  ["html", "<p>\n<script>\na b</script>", 3, "missing semicolon"],
  ["html", "<p>\n<script>a = {{ b }};\nc d</script>", 3, "missing semicolon"],
  ["html", "<p>\n<script>a = `${b}`;\nc d</script>", 3, "missing semicolon"],
  ["html", "<p>\n<style>\np {</style>", 3, "unclosed block"],
  ["html", "<p>\n<style>\np { color: {{ a }};</style>", 3, "unclosed block"],
  ["tsx", "<p />;\nstyled.a`\n${b} {`", 3, "unclosed block"],
  [
    "vue",
    '<style>p { top: 0 }</style>\n<template lang="pug">\np a</template>',
    2,
    "templates in pug are not read, only HTML",
  ],
  [
    "svelte",
    '<p></p>\n<style lang="sass">\np\n  top: 0</style>',
    2,
    "styles in sass are not read, only CSS, SCSS and Less",
  ],
])(
  "a part of a %s file that cannot be parsed is named, and the rest is read: %j",
  async (extension, text, line, cause) => {
    const { file } = await parseFile(`view.${extension}`, text);
    expect(file.unread).toEqual([{ line, cause }]);
    expect([...file.elements, ...file.styles]).toHaveLength(1);
  },
);

test("a Svelte script with many attributes is read, in its language", async () => {
  const others = Array.from({ length: 60 }, (_, index) => `\n\t\ta${index}="b > c"`).join("");
  for (const lang of ["", ' lang="ts"']) {
    const { file } = await parseFile("a.svelte", `<script${others}${lang} >go()</script><p>{a${lang && " as B"}}</p>`);
    expect(file).toMatchObject({ elements: [{ tag: "p", line: 61 }], script: { calls: [{ callee: "go", line: 61 }] } });
  }
  expect(await parseFile("a.svelte", `<script ${'src="a" '.repeat(60)}></script>`)).toEqual({
    failure: { line: 1, cause: "the tag <script> repeats an attribute" },
  });
});

test.each(MARKUP)("an element in %s may have 1000 attributes, and no more", async (extension) => {
  function withAttributes(length) {
    const markup = `<p ${Array.from({ length }, (_, index) => `a${index}="b"`).join(" ")}></p>`;
    return parseFile(`view.${extension}`, extension === "vue" ? `<template>${markup}</template>` : markup);
  }
  expect((await withAttributes(1000)).file.elements[0].attributes).toHaveLength(1000);
  expect((await withAttributes(1001)).failure).toEqual({ line: 1, cause: "an element has over 1000 attributes" });
});

test("a script is read round a server's placeholders", async () => {
  const { file } = await parseFile(
    "a.html",
    "<script>{% if a %}\nb = {{ c|json }};\nd(<?= $e ?>) {% endif %}</script>",
  );
  expect(file).toMatchObject({ unread: [], script: { calls: [{ callee: "d", line: 3 }] } });
});

test.each(MARKUP)("very deep nesting in %s is a failure, and 200 levels are not", async (extension) => {
  function nested(depth) {
    const markup = "<div>".repeat(depth) + "</div>".repeat(depth);
    return parseFile(`view.${extension}`, extension === "vue" ? `<template>${markup}</template>` : markup);
  }
  expect((await nested(200)).file.elements).toHaveLength(200);
  expect((await nested(5000)).failure.cause).toMatch(/nested (over 512 deep|too deeply)/);
});

test("a jumble of every syntax gives a model or a failure inside the file, and never throws", async () => {
  const words = `<p <A </p> </A> <> </> > /> { } {{ }} {% %} {#if {/if} " ' \` \${ = a ... --- \n \n <!-- --> &amp; 🙂 ( ) /
    <script> </script> <style> </style> <template> </template> class= style= :class= @click= on:click v-for= v-else`;
  const jumble = fc.array(fc.constantFrom(" ", ...words.split(/ +/)), { maxLength: 14 }).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...MARKUP), jumble, async (extension, text) => {
      const { file, failure } = await parseFile(
        `a.${extension}`,
        extension === "vue" ? `<template>${text}</template>` : text,
      );
      for (const { line } of failure ? [failure] : [...file.elements, ...file.texts]) {
        expect(line).toBeGreaterThanOrEqual(1);
        expect(line).toBeLessThanOrEqual(text.split("\n").length);
      }
    }),
    { numRuns: 500 },
  );
});
