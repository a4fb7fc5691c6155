// Each file in test/unit/frontend/cases/ exports tables for some rules, and rules.test.ts there runs them all:
//
//   export default {
//     "a11y/image-alt": {
//       fires: { markup: ['<img src="a.png">'], "vue svelte": ["<p>\n»<img />\n</p>"] },
//       spares: { jsx: ["<img {...props} />"] },
//     },
//   };
//
// A key lists syntaxes. `markup` is the five that have elements, `sheets` the three style languages, and `styles` all
// eight, with the source put in a <style> where it needs one. A case that fires must hit exactly the lines that are
// marked with », once for each mark; with no mark, its first line once.
import type { Syntax } from "../../src/frontend/model.js";

export const MARKUP = ["html", "jsx", "vue", "svelte", "astro"];
export const SHEETS = ["css", "scss", "less"];
const GROUPS = { markup: MARKUP, sheets: SHEETS, styles: [...SHEETS, ...MARKUP] };

function inStyleElement(syntax, css) {
  if (SHEETS.includes(syntax)) return css;
  return syntax === "jsx" ? `<style>{\`${css}\`}</style>` : `<style>${css}</style>`;
}

/** Adds what makes a fragment a file, without moving any line. */
function asFile(syntax, source) {
  if (syntax === "vue" && !/^<(script|style|template>)/.test(source)) return `<template>${source}</template>`;
  if (syntax === "jsx" && source.startsWith("<")) return `export const View = () => <>${source}</>;`;
  return source;
}

/** One side of a table, `fires` or `spares`, as one entry for each source in each syntax. */
export function casesIn(table: Record<string, string[]>) {
  return Object.entries(table).flatMap(([key, sources]) =>
    key.split(" ").flatMap((group) =>
      (GROUPS[group] ?? [group]).flatMap((syntax: Syntax) =>
        sources.map((marked) => {
          const source = marked.replaceAll("»", "");
          const lines = marked.split("\n").flatMap((line, index) => [...line.matchAll(/»/g)].map(() => index + 1));
          return {
            syntax,
            path: `view.${syntax === "jsx" ? "tsx" : syntax}`,
            text: asFile(syntax, group === "styles" ? inStyleElement(syntax, source) : source),
            lines: lines.length > 0 ? lines : [1],
          };
        }),
      ),
    ),
  );
}
