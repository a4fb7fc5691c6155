import { describe, expect, test } from "vitest";
import { declarationsOf, modelOf, outline } from "../../../support/frontend-model.js";

// One component, line for line the same in each syntax.
const CARD = {
  tsx: `import Avatar from "./avatar"; const block = (event: Event) => event.preventDefault();
const Card = ({ user, open, items, rest, children }) => (
<section className={\`card \${open ? "hidden" : ""}\`} style={{ width: 900 }}>
  {/* <img> 🙂 */}
  <img {...rest}
    src="🙂.png"
    alt={user.name} />
  {open ? <h2>Fish &amp; chips</h2>
  : <h3>Closed</h3>}
  <ul>{items.map((item) => <li key={item}>{item}</li>)}</ul>
  <label htmlFor="a" tabIndex={1}>
    Name</label><input id="a" autoFocus onPaste={block} />
  <Avatar size="2" />{children}{items.length === 1 ? "" : "s"}
</section>);
css\`.card { margin: 0 }\``,
  vue: `<script setup lang="ts">import Avatar from "./avatar"; const block = (event: Event) => event.preventDefault();
</script><template>
<section class="card" :class="{ hidden: open }" :style="{ width: '900px' }">
  <!-- <img> 🙂 -->
  <img v-bind="rest"
    src="🙂.png"
    :alt="user.name">
  <h2 v-if="open">Fish &amp; chips</h2>
  <h3 v-else>Closed</h3>
  <ul><li v-for="item in items" :key="item">{{ item }}</li></ul>
  <label for="a" :tabindex="1">
    Name</label><input id="a" autofocus @paste="block">
  <Avatar size="2" /><slot />{{ items.length === 1 ? "" : "s" }}
</section></template>
<style lang="scss">.card { margin: 0 }</style>`,
  svelte: `<script lang="ts">import Avatar from "./avatar"; const block = (event: Event) => event.preventDefault();
</script>
<section class="card" class:hidden={open} style:width="900px">
  <!-- <img> 🙂 -->
  <img {...rest}
    src="🙂.png"
    alt={user.name}>
  {#if open}<h2>Fish &amp; chips</h2>
  {:else}<h3>Closed</h3>{/if}
  <ul>{#each items as item (item)}<li>{item}</li>{/each}</ul>
  <label for="a" tabindex={1}>
    Name</label><input id="a" autofocus onpaste={block}>
  <Avatar size="2" />{@render children()}{items.length === 1 ? "" : "s"}
</section>
<style lang="scss">.card { margin: 0 }</style>`,
  astro: `--- import Avatar from "./avatar"; const block = (event: Event) => event.preventDefault();
---
<section class:list={["card", { hidden: open }]} style={{ width: "900px" }}>
  <!-- <img> 🙂 -->
  <img {...rest}
    src="🙂.png"
    alt={user.name}>
  {open ? <h2>Fish &amp; chips</h2>
  : <h3>Closed</h3>}
  <ul>{items.map((item) => <li>{item}</li>)}</ul>
  <label for="a" tabindex="1">
    Name</label><input id="a" autofocus onpaste="return false">
  <Avatar size="2" /><slot />{items.length === 1 ? "" : "s"}
</section>
<style lang="scss">.card { margin: 0 }</style>`,
};

const SAVED_AS = {
  plain: (text) => text,
  "with a BOM and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
};

describe.each(Object.keys(SAVED_AS))("saved %s", (form) => {
  test.each(Object.keys(CARD))("a component gives the one model in %s", async (syntax) => {
    const file = await modelOf(syntax, SAVED_AS[form](CARD[syntax]));
    expect(outline(file)).toEqual([
      "section class=? style=? .card .hidden[a0]",
      " img src=🙂.png alt=? ...",
      " [a0]h2",
      '  "Fish & chips"',
      " [a1]h3",
      '  "Closed"',
      " ul",
      "  [b0]li",
      "   ?",
      " label for=a tabindex=1",
      '  "Name"',
      " input id=a autofocus= @paste:cancels",
      " Avatar* size=2",
      " ?",
      ' [c1]"s"',
    ]);
    expect(file.elements.map(({ line }) => line)).toEqual([3, 5, 8, 9, 10, 10, 11, 12, 13]);
    expect(file.elements[1].attributes.map(({ line }) => line)).toEqual([6, 7]);
    expect(file.texts.map(({ line }) => line)).toEqual([8, 9, 12, 13]);
    expect(declarationsOf(file)).toEqual([
      "3 <section> width: 900px",
      "3 <section>[a0] display: none",
      "15 .card margin: 0",
    ]);
    expect(file.script).toMatchObject({
      imports: [{ text: "./avatar", line: 1 }],
      ternaries: expect.arrayContaining([
        expect.objectContaining({ test: "items.length === 1", arms: ["", "s"], line: 13 }),
      ]),
      strings: [],
    });
  });
});

const STATIC = `<nav class="a
    b" aria-label='Tom &amp; Jerry'>
  <a href="/">  Two
    words </a><br /><my-icon name="x"></my-icon>
</nav>`;

test.each(["html", "jsx", "js", "vue", "svelte", "astro"])("plain markup reads the same in %s", async (syntax) => {
  const file = await modelOf(syntax, syntax === "vue" ? `<template>${STATIC}</template>` : STATIC);
  expect(outline(file)).toEqual([
    "nav class=a\n    b aria-label=Tom & Jerry .a .b",
    " a href=/",
    '  "Two words"',
    " br",
    " my-icon* name=x",
  ]);
  expect(file.elements[0]).toMatchObject({
    evidence: `<nav class="a b" aria-label='Tom &amp; Jerry'>`,
    attributes: [{ line: 1 }, { line: 2, evidence: "aria-label='Tom &amp; Jerry'" }],
    classes: [{ line: 1 }, { line: 2 }],
  });
});
