import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { MOST } from "../../../../src/frontend/profile/sources.js";
import { profileText } from "../../../../src/frontend/profile/text.js";
import { frontendProfile } from "../../../../src/index.js";
import { codes, sandbox } from "../../../support/sandbox.js";
import { link, writeTree } from "../../../support/tree.js";
import { worktree } from "../../../support/worktree.js";

const profileOf = (project) => frontendProfile(sandbox({ project }).options);

/** By aspect: `name=value|dark ×count` for each token, then `name ×count` for each plain value. */
function outline({ aspects }) {
  const line = ({ name, value, dark, count }) =>
    `${name}${value ? `=${value}` : ""}${dark ? `|${dark}` : ""} ×${count}`;
  const lists = Object.entries(aspects).map(([aspect, { tokens, values }]) => [
    aspect,
    [...tokens, ...values].map(line),
  ]);
  return Object.fromEntries(lists.filter(([, list]) => list.length > 0));
}

const TOKENS = `/* --old: #f00; */
:root {
  --ink: #14213d;
  --text: var(--ink);
  --body: "Source Serif", serif;
  --s2: 8px;
  --radius: 4px;
  --quick: 120ms;
  --z-modal: 100;
}
@media (prefers-color-scheme: dark) { :root { --ink: #eee } }
`;
const CARD = `.card { --own: red; color: var(--text); gap: var(--s2); background: #FFF url(#abc); padding: 0 .5rem }
.card b { color: var(--text); border: 1px solid white; margin: 0.5rem auto; font: 700 14px/1.2 Inter, sans-serif }
.card i { color: var(--own); fill: teal; transition: opacity .2s ease-out, color 200ms; content: "blue" }
`;

test("tokens come first, resolved and with their dark value, then the most used values, each with its evidence", async () => {
  const profile = await profileOf({ "tokens.css": TOKENS, "card.css": CARD });
  expect(outline(profile)).toEqual({
    fonts: ['--body="Source Serif", serif ×0', "Inter ×1"],
    typeSizes: ["14px ×1"],
    colors: ["--text=#14213d|#eee ×2", "--ink=#14213d|#eee ×1", "#FFF ×2", "teal ×1"],
    spacing: ["--s2=8px ×1", ".5rem ×2"],
    radii: ["--radius=4px ×0"],
    motion: ["--quick=120ms ×0", ".2s ×2", "ease-out ×1"],
  });
  expect(profile).toMatchObject({ basis: "system", filesRead: 2, truncated: false, diagnostics: [] });
  expect(profile.aspects.colors.tokens[0]).toMatchObject({ path: "tokens.css", line: 4 });
  expect(profile.aspects.colors.values[1]).toEqual({ name: "teal", path: "card.css", line: 3, count: 1 });
});

test("a byte-order mark and CRLF change nothing", async () => {
  const files = {
    "tokens.css": TOKENS,
    "package.json": '{\n"dependencies": {"vuetify": "3"}}',
    "theme.js": "export const colors = {\nink: `#123`,\n};",
  };
  const saved = Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll("\n", "\r\n")}`]);
  expect(await profileOf(Object.fromEntries(saved))).toEqual(await profileOf(files));
});

test("Tailwind's config is read and never run, and classes count as uses of its entries", async () => {
  const box = sandbox({
    project: {
      "tailwind.config.ts": `require("node:fs").writeFileSync(__dirname + "/ran", "");
const moss = { DEFAULT: "#386641", 100: "#e8f0ea" } as const;
export default { theme: { extend: {
  colors: { moss, info: stock.sky },
  fontFamily: { sans: ["Karla", "sans-serif"] },
  fontSize: { lead: ["1.3rem", { lineHeight: "2rem" }] },
  borderRadius: { lg: "14px" },
  keyframes: { pop: { to: { borderRadius: "50%" } } },
} } };`,
      "App.tsx": `export default () => <Card className="bg-moss hover:bg-moss/80 text-lead rounded-t-lg p-4 md:gap-4 font-bold text-center">
  <p className="text-sm text-slate-500 rounded-full duration-150 font-sans" style={{ color: "tomato" }} /></Card>;`,
    },
  });
  const profile = await frontendProfile(box.options);
  expect(outline(profile)).toEqual({
    fonts: ["fontFamily.sans=Karla, sans-serif ×1"],
    typeSizes: ["fontSize.lead=1.3rem ×1", "text-sm ×1"],
    colors: [
      "colors.moss=#386641 ×2",
      "colors.moss-100=#e8f0ea ×0",
      "colors.info=stock.sky ×0",
      "tomato ×1",
      "*-slate-500 ×1",
    ],
    spacing: ["p/m/gap-4 ×2"],
    radii: ["borderRadius.lg=14px ×1", "rounded-full ×1"],
    motion: ["duration-150 ×1"],
  });
  expect(profile.components).toEqual([{ name: "Card", path: "App.tsx", line: 1, count: 1 }]);
  expect(existsSync(`${box.project}/ran`)).toBe(false);
});

test("@theme, shadcn, fonts that Next loads, and the libraries in use", async () => {
  const profile = await profileOf({
    "package.json": '{\n"dependencies": {\n"tailwindcss": "4",\n"lucide-react": "1",\n"lessons": "1"}}',
    "components.json": '{"$schema": "https://ui.shadcn.com/schema.json"}',
    "app/globals.css": `@theme inline { --color-primary: var(--primary); --ease-snap: cubic-bezier(0, 1, 0, 1) }
:root { --primary: oklch(0.2 0 0) } .dark { --primary: oklch(0.9 0 0) } h1 { @apply hover:bg-primary p-2 }`,
    "app/page.tsx": `import { Geist_Mono as Mono } from "next/font/google";
import { Button } from "@/components/ui/button";
export default () => <Button className="text-primary ease-snap" />;`,
  });
  expect(outline(profile)).toEqual({
    fonts: ["Geist Mono ×1"],
    colors: ["--color-primary=oklch(0.2 0 0)|oklch(0.9 0 0) ×2", "--primary=oklch(0.2 0 0)|oklch(0.9 0 0) ×1"],
    spacing: ["p/m/gap-2 ×1"],
    motion: ["--ease-snap=cubic-bezier(0, 1, 0, 1) ×1"],
  });
  expect(profile.libraries).toEqual([
    { name: "shadcn/ui", role: "components", path: "components.json", line: 1, count: 1 },
    { name: "Tailwind CSS", role: "styling", path: "package.json", line: 3, count: 0 },
    { name: "Lucide", role: "icons", path: "package.json", line: 4, count: 0 },
  ]);
});

test("Sass and Less variables are tokens, but not one that each file sets for itself", async () => {
  const own = (colour) => `.a { --tint: ${colour}; color: var(--tint) }`;
  const profile = await profileOf({
    "_variables.scss": "$brand: #0a7 !default;\n$link: $brand;",
    "a.scss": `$wait: 2s; a { color: v.$link } ${own("red")}`,
    "b.less": `@edge-radius: 3px; ${own("blue")}`,
    "c.less": "b { border-radius: @edge-radius }",
  });
  expect(outline(profile)).toEqual({ colors: ["$brand=#0a7 ×1", "$link=#0a7 ×1"], radii: ["@edge-radius=3px ×1"] });
});

test("tokens that name each other in a circle, or double at each step, end", async () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `--gap-${n}: var(--gap-${n + 1}) var(--gap-${n + 1});`);
  const { aspects } = await profileOf({
    "a.css": `:root { --color-a: var(--color-b); --color-b: var(--color-a); ${doubling.join("")} }`,
    "theme.js": "const a = { x: a, y: a, z: a }; export const radii = a;",
  });
  expect([aspects.colors.total.tokens, aspects.spacing.total.tokens]).toEqual([2, 40]);
  expect(aspects.spacing.tokens[0].value.length).toBeLessThanOrEqual(200);
});

test("samples, tests, ignored files and links are not the product, unless samples are all there is", async () => {
  const red = "a { color: red }";
  const asides = { "examples/a.css": red, "docs/site/a.css": red };
  const others = { ".gitignore": "gen", "gen/a.css": red, "tests/a.css": red, "link.css": link("gen/a.css") };
  expect(outline(await profileOf({ ...asides, ...others, "src/docs/a.css": "a { color: teal }" }))).toEqual({
    colors: ["teal ×1"],
  });
  expect(await profileOf(asides)).toMatchObject({ basis: "values", filesRead: 2 });
});

test("the cache holds until a source changes, and the brand guide is named whatever it holds", async () => {
  const box = sandbox({ project: { ".gitignore": "brand" } });
  const read = (more) => frontendProfile({ ...box.options, ...more });
  expect(profileText(await read())[0]).toContain("No design system yet");
  writeTree(box.project, { "brand/BRAND.md": "", "server.ts": "export const port = 80;" });
  const empty = await read();
  expect(empty).toMatchObject({ basis: "none", cached: true, brand: "brand/BRAND.md" });
  expect(profileText(empty)[0]).toContain("brand/BRAND.md");

  for (const colour of ["#111", "#222"]) {
    writeTree(box.project, { "a.css": `a { color: ${colour} }` });
    expect(await read()).toMatchObject({ cached: false, aspects: { colors: { values: [{ name: colour }] } } });
  }
  expect([(await read()).cached, (await read({ refresh: true })).cached]).toEqual([true, false]);
});

test("each kind of source refreshes the cache when it is added, edited, renamed or deleted", async () => {
  const sources = {
    "package.json": (n) => JSON.stringify({ dependencies: { [["antd", "bulma"][n]]: "1" } }),
    "tailwind.config.js": (n) => `export default { theme: { colors: { ink: "#12${n}" } } };`,
    "a.scss": (n) => `a { color: #12${n} }`,
    "a.vue": (n) => `<template><p style="color: #12${n}" /></template>`,
    "App.js": (n) => `export default () => <p style={{ color: "#12${n}" }} />;`,
    "look.ts": (n) => `import styled from "styled-components";\nexport const P = styled.p\`color: #12${n};\`;`,
  };
  const box = worktree({ "README.md": "" });
  for (const [name, text] of Object.entries(sources)) {
    const seen = [];
    for (const change of [
      { [name]: text(0) },
      { [name]: text(1) },
      { [name]: null, [`ui/${name}`]: text(1) },
      { [`ui/${name}`]: null },
    ]) {
      box.write(change);
      const { libraries, aspects } = await frontendProfile(box.options);
      const [entry] = [...libraries, ...aspects.colors.tokens, ...aspects.colors.values];
      seen.push(entry && `${entry.path} ${entry.value ?? entry.name}`);
    }
    const [first, second] = name === "package.json" ? ["Ant Design", "Bulma"] : ["#120", "#121"];
    expect(seen).toEqual([`${name} ${first}`, `${name} ${second}`, `ui/${name} ${second}`, undefined]);
  }
});

test("a style sheet that no parser reads is named, and no lack of a design system is claimed", async () => {
  const profile = await profileOf({ "a.sass": "$ink: #123" });
  expect(profile.diagnostics).toMatchObject([{ code: "PROFILE_FILE_UNREAD", path: expect.stringContaining("a.sass") }]);
  expect(profileText(profile).join()).not.toContain("No design system");
});

test("what a limit or a fault keeps out is named, also from the cache, and style sheets are read first", async () => {
  const pages = Array.from({ length: MOST.files }, (_, n) => [`p${n}.jsx`, ""]);
  const box = sandbox({
    project: {
      ...Object.fromEntries(pages),
      "z/tokens.css": TOKENS,
      "huge.css": " ".repeat(MOST.fileBytes + 1),
      "broken.css": "\na {",
      "brand/BRAND.md": "# Brand",
    },
  });
  for (const cached of [false, true]) {
    const profile = await frontendProfile(box.options);
    expect(profile).toMatchObject({ cached, truncated: true, basis: "system", brand: "brand/BRAND.md" });
    expect(codes(profile.diagnostics)).toEqual(["PROFILE_CUT", "PROFILE_CUT", "PROFILE_FILE_UNREAD"]);
    expect(profile.diagnostics[2]).toMatchObject({ path: `${box.project}/broken.css`, line: 2 });
    expect(profileText(profile)[1]).toContain("with some left out");
  }
});

test("the text stays short however much there is, and a value cannot forge a line", async () => {
  const many = (make) => Array.from({ length: 300 }, (_, n) => make(n + 1)).join("\n");
  const sheet = many((n) => `:root { --c${n}: rgb(${n % 256} 0 0); --space-${n}: ${n}px } a { margin: ${n}px }`);
  const profile = await profileOf({ "a.css": `${sheet} a { font-family: "x\u001b[2J${"y".repeat(999)}" }` });
  const text = profileText(profile).join("\n");
  expect(text).toContain("Colours (14 of 300 tokens)");
  expect(text).toContain("x\\u001b[2J");
  expect(text.length).toBeLessThan(1500);
});

test("the text names a font that only headings use", async () => {
  const sizes = [1, 2, 3, 4, 5].map((n) => `--font-${n}: 400 ${n}rem/1.5 "Fira Sans", sans-serif;`).join("");
  const profile = await profileOf({ "a.css": `:root { ${sizes}\n--font-title: "Open Sans", sans-serif }` });
  expect(profileText(profile).join("\n")).toContain('--font-title: "Open Sans"');
});

test("a value or a theme that nests without end costs only its own file", async () => {
  const deep = (open, close) => open.repeat(20_000) + close.repeat(20_000);
  const profile = await profileOf({
    "a.css": `a { color: ${deep("f(", ")")} }`,
    "theme.js": `export const colors = ${deep("[", "]")};`,
    "tokens.css": TOKENS,
  });
  expect(codes(profile.diagnostics)).toEqual(["PROFILE_FILE_UNREAD", "PROFILE_FILE_UNREAD"]);
  expect(profile).toMatchObject({ basis: "system", filesRead: 1 });
});

test("a project whose only sheet cannot be parsed is not said to have no system", async () => {
  expect(profileText(await profileOf({ "tokens.css": ":root { --ink: #123" }))).toEqual([
    "Read from 0 files, with some left out. Those that were read show no design system, but the others may.",
  ]);
});
