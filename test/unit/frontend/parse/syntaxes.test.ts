import { describe, expect, test } from "vitest";
import { declarationsOf, modelOf, outline } from "../../../support/frontend-model.js";

/** Each case is a source and its outline, whose lines are parted by `|`. */
function outlines(extension, cases, asFile = (source) => source) {
  test.each(cases)("%s", async (source, expected) => {
    expect(outline(await modelOf(extension, asFile(source))).join("|")).toBe(expected);
  });
}

describe("HTML", () => {
  outlines("html", [
    ["<tr><td>a", 'tr| td|  "a"'],
    ["<!doctype html><title>T</title><P ID=a>b", 'title| "T"|p id=a| "b"'],
    ['<head>%head%</head><body class="a"><noscript><img></noscript>', 'head|body class=a .a| "%head%"| noscript|  img'],
    ["<b><p>a</b>c</p>", 'b|p| "a"| "c"'],
    ["<div><template><h1></h1></template></div>", "div| ^template|  h1"],
    ['<script type="text/template"><img></script><iframe><img></iframe>', "iframe"],
    ["---\ntitle: <img>\n---\n<p>", "p"],
    ['<img alt="{{ t "a" }}" class="a b-{{ c }} d">', "img alt=? class=? .a .d"],
    ["<p>a <%= b > 1 %> c <?php echo '<img>' ?>{# <img> #}{% comment %}<img>{% endcomment %}", 'p| "a"| ?| "c"| ?'],
    ["<img {{ attrs }}><video {% if a %}autoplay{% endif %}></video>", "img ...|video autoplay=? ..."],
    ["{% if a %}<h1></h1>{% elif b %}<h2></h2>{% else %}c{% endif %}<hr>", '[a0]h1|[a1 b0]h2|[a1 b1 c0]"c"|hr'],
    ["{{#if a}}<br>{{else}}<hr>{{/if}}<% if (b) { %><img><% } %><wbr>", "[a0]br|[a1 b0]hr|[c0]img|wbr"],
    ["<table>{% for a in b %}<tr><td>{{ a }}{% endfor %}</table>", "table| [a0]tr|  td|   ?"],
    ['<img [alt]="a" (click)="b($event)" *ngIf="c">', "[a0]img alt=? *ngif=c @click:acts"],
    [
      '<p :title="a" @click.outside="b = 1" x-text="c" x-bind="d"></p>',
      "p title=? x-bind=d @click.outside:acts ...| ?",
    ],
    ['<p onclick="a b" onpaste="{{ c }}">', "p @click:acts @paste:acts"],
  ]);

  test("placeholders in a style or a script are unknown, and the rest is read", async () => {
    const page =
      "<style>\n{% if a %}\np { color: {{ c }};\n margin: 0 }\n{% endif %}</style><script>a = {{ b }}</script>";
    expect(declarationsOf(await modelOf("html", page))).toEqual(
      expect.arrayContaining(["3 p color: var(--unknown)", "4 p margin: 0"]),
    );
  });

  test("braces in a script do not hide the markup after it", async () => {
    expect(outline(await modelOf("html", '<script>a = "{{"</script><p>}}'))).toEqual(["p", ' "}}"']);
  });
});

describe("JSX", () => {
  outlines("tsx", [
    ["<><h1 /><React.Fragment><h2 /></React.Fragment></>", "#fragment| h1| h2"],
    ["<p>{a && <b />}{!a && <i />}{c ?? 'd'}{null}</p>", 'p| [a0]b| [a1]i| [b0]?| [b1]"d"'],
    ["<p>{`a ${b}`}</p>", 'p| "a"| ?'],
    ["<p>{a.map((b) => { if (b) return <i />; return <b />; })}</p>", "p| [a0 b0]i| [a0 b1 c0]b"],
    ["<ui.List icon={<img />}>{() => <li />}</ui.List>", "ui.List* icon=?| ?|img|li"],
    ["<video muted={false} loop={true} aria-hidden={false} title={undefined} />", "video loop=true aria-hidden=false"],
    ["<p tabIndex={-1 as number} id={`a${'b'}`} dangerouslySetInnerHTML={c} />", "p tabindex=-1 id=ab| ?"],
    ["<p onDoubleClick={a} onClickCapture={b} onBlur={undefined} />", "p @dblclick:acts @click.capture:acts"],
    ["@a class B<T> { constructor(@c d: T) {} e = <p /> }", "p"],
  ]);
  outlines("js", [["// @flow\nconst a = (b: string) => <p />; with (a) {}", "p"]]);
  outlines("d.ts", [["export declare global { const a: 1 }", ""]]);
  outlines("ts", [["const a = <string>b;", ""]]);
});

describe("Vue", () => {
  outlines(
    "vue",
    [
      ['<p v-if="a" /><!-- --><b v-else-if="b" /><i v-else /><u />', "[a0]p|[a1 b0]b|[a1 b1]i|u"],
      ['<template v-for="(a, b) of c"><p v-show="a" /></template>', "[a0 b0]p"],
      ['<component :is="a" /><my-tag /><Button /><button />', "component* is=?|my-tag*|Button*|button"],
      ['<A><template #b="{ c }"><p /></template><template #default><i /></template></A>', "A*| ^#fragment|  p| i"],
      ["<slot><p /></slot>", "?|[a1]p"],
      ['<img :alt :id="case" :width="2">', "img alt=? id=? width=2"],
      ['<p :[a]="b" /><p v-on="c" /><p @[d]="e" />', "p ...|p ...|p ..."],
      [
        '<input v-model="a" v-focus @keydown.enter.stop="b(); c()">',
        "input value=? use:focus=? @keydown.enter.stop:acts",
      ],
      ['<p v-html="a" @click.stop @paste.prevent />', "p @click.stop:contains @paste.prevent:cancels| ?"],
      ['<p v-pre :a="b c">{{ d }}</p>', 'p :a=b c| "{{ d }}"'],
      ['<p :title="(a as B)!.c" @click="function () {}">{{ d | e }}</p>', "p title=? @click:contains| ?"],
    ],
    (source) => `<template>${source}</template><i18n>{ "a": "<img>" }</i18n>`,
  );
});

describe("Svelte", () => {
  outlines("svelte", [
    [
      '<img {alt} src="a{b}" bind:this={c} use:lazy transition:fade>',
      "img alt=? src=? ref=? use:lazy=? transition:fade=?",
    ],
    ["<input bind:value on:paste|preventDefault on:click>", "input value=? @paste.prevent:cancels @click:acts"],
    ["{#if a}<p></p>{:else if b}<b></b>{:else}<i></i>{/if}", "[a0]p|[a1 b0]b|[a1 b1]i"],
    ["{#each a as { b }, c}{@const d = b}<p></p>{:else}<i></i>{/each}", "[a0]p|[a1]i"],
    ["{#await a}<p></p>{:then b}<b></b>{:catch}<i></i>{/await}{#key c}<u></u>{/key}", "[a0]p|[a1 b0]b|[a1 b1]i|u"],
    ['<A let:b>{#snippet c(d)}<p></p>{/snippet}<i slot="e"></i></A>', "A*| ^#fragment|  p| ^i slot=e"],
    ['<svelte:head><meta name="a"><script src="b"></script></svelte:head>{@html c}', "meta name=a|?"],
    ["<svelte:element this={a > 1 ? b : c} /><svelte:component this={d} />", "svelte:element*|svelte:component*"],
    [
      '<script lang="ts" generics="T extends A<B>">const a = "<style>";</script>{#each b as C[] as d}{d!}{/each}',
      "[a0]?",
    ],
    ["{@html `\n<script>a<\\/script>`}<p></p>", "?|p"],
  ]);

  test("SCSS is read, in the component and in its head", async () => {
    const source = `<svelte:head><style>body { margin: 0 }</style></svelte:head>
<style lang="scss">
  @use "a"; // it's </p>
  .a { &-b { top: #{$c} } }
</style>`;
    expect(declarationsOf(await modelOf("svelte", source))).toEqual(["1 body margin: 0", "4 .a-b top: #{$c}"]);
  });

  test("a handler on the window is a listener", async () => {
    const { script } = await modelOf(
      "svelte",
      "<svelte:window\n on:keydown={a} onpaste={(e) => e.preventDefault()} />",
    );
    expect(script.listeners).toMatchObject([
      { event: "keydown", effect: "acts", line: 2 },
      { event: "paste", effect: "cancels", line: 2 },
    ]);
  });
});

describe("Astro", () => {
  outlines("astro", [
    ["---\nconst a = `\n---\n<img>`;\nif (a) return b;\n---\n<p>c</p>", 'p| "c"'],
    ["<!-- a -->\n---\n---\n<!doctype html><br><hr>", "br|hr"],
    ["{a && <img><!-- it's --><p>Don't {b}</p>}", '[a0]img|[a0]p| "Don\'t"| ?'],
    [
      "{a.map((b) => b.c < 2 ? <>{b.d.map((e) => <br>)}</> : /[<}]/.test(b) && `}${<i />}`)}",
      '[a0 b0 c0]br|[a0 b1 d0]"}"|[a0 b1 d0]i',
    ],
    ["{a! / 2 <b}{/* } */}{\n// }\n}", "?"],
    ["<A {b} c=`d${e}` f=g client:load {/* h */} />", "A* b=? c=? f=g client:load="],
    ['<p set:html={a} /><Fragment set:html={b} /><A><p slot="c" /></A>', "p| ?|?|A*| ^p slot=c"],
    ["<code is:raw>{a <b></code>", 'code is:raw=| "{a <b>"'],
    ["<ul><li>a < b<li>c</ul></span><p>", 'ul| li|  "a < b"| li|  "c"|p'],
    ['<script>const a: B = "<img>"</script><script type="application/json">{</script>', ""],
  ]);
});
