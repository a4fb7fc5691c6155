// The pages that list something are held to what they list.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { SETTINGS } from "../../src/config/schema.js";
import { CHECKOUT } from "../support/sandbox.js";
import { anchorsOf, DOCS, PAGES, pageAt } from "./pages.js";
import { sourceCodes } from "./source-codes.js";

/** The cells of each table row that starts with code, the first as the names in it. */
const rowsIn = (text) =>
  [...text.matchAll(/^\| (`.*) \|$/gm)].map(([, row]) => {
    const [first, ...others] = row.split(" | ");
    return [[...first.matchAll(/`([^`]+)`/g)].map(([, name]) => name), ...others];
  });

const linksOf = (page) =>
  [...page.nodes("link"), ...page.nodes("image")]
    .filter(({ url }) => !/^\w+:/.test(url))
    .map(({ url, place }) => {
      const [path, anchor] = url.split("#");
      return { url, place, anchor, target: path ? join(dirname(page.path), path) : page.path };
    });

test("every relative link leads to a file, and every anchor to a heading", () => {
  const links = PAGES.flatMap(linksOf);
  expect(links.length).toBeGreaterThan(300);
  const leads = ({ target, anchor }) =>
    existsSync(join(CHECKOUT, target)) && (!anchor || anchorsOf(pageAt(target)).includes(anchor));
  expect(links.filter((link) => !leads(link)).map(({ place, url }) => `${place} ${url}`)).toEqual([]);
});

test("the index lists every page", () => {
  const listed = ["docs/README.md", ...linksOf(pageAt("docs/README.md")).map(({ target }) => target)];
  expect(DOCS.filter((path) => !listed.includes(path))).toEqual([]);
});

test("docs/errors.md has each code of the source once, with a meaning and a fix, and no other", () => {
  const { codes, computed } = sourceCodes();
  expect(computed).toEqual(["base/stored-file.ts"]);
  const rows = rowsIn(pageAt("docs/errors.md").text);
  expect(rows.flatMap(([names]) => names).sort()).toEqual(codes);
  expect(rows.filter((cells) => cells.length !== 3 || cells.includes(""))).toEqual([]);
});

test("docs/settings.md has each key of the schema once, with its class, and no other", () => {
  const [, table] = /^## Keys\n(.*?)^## /ms.exec(pageAt("docs/settings.md").text);
  const documented = rowsIn(table).flatMap(([names, access]) =>
    // `.hooks` after `select.skills` is `select.hooks`.
    names.map((name) => `${name.startsWith(".") ? names[0].split(".")[0] : ""}${name} ${access}`),
  );
  const keys = Object.entries(SETTINGS).map(([key, { access }]) => `${key} ${access}`);
  expect(documented.sort()).toEqual(keys.sort());
});

test("the README counts the built-in skills", () => {
  expect(pageAt("README.md").text).toContain(`${readdirSync(join(CHECKOUT, "skills")).length} built-in skills`);
});
