import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../../../src/config/workspace.js";
import { lookForApp } from "../../../../src/frontend/render/find-app.js";
import { findPages } from "../../../../src/frontend/render/pages.js";
import { namedRoutes, planRoutes } from "../../../../src/frontend/render/routes.js";
import { findBrowser, findBrowserTools } from "../../../../src/preview/browser-tools.js";
import { page } from "../../../support/render.js";
import { sandbox } from "../../../support/sandbox.js";
import { executable, tempTree } from "../../../support/tree.js";

const json = JSON.stringify;
const manifest = (dependency, scripts) => json({ scripts, devDependencies: { [dependency]: "1", vite: "1" } });
const VITE = '--host "$HOST" --port "$PORT" --strictPort';
const OTHERS = '--host "$HOST" --port "$PORT"';
const NEXT = '--hostname "$HOST" --port "$PORT"';

function appIn(project) {
  const box = sandbox({ project });
  const app = lookForApp(openWorkspace(box.options));
  return app instanceof Error ? app : { ...app, place: relative(box.project, app.folder) };
}

test.each([
  ["vite", { dev: "vite" }, "Vite", `vite ${VITE}`],
  ["vite", { dev: " vite --port=3000 --open --mode demo --host\n" }, "Vite", `vite --mode demo ${VITE}`],
  ["vite", { predev: "a || b", dev: "gen -o x && A=1 vite" }, "Vite", `(a || b) && gen -o x && A=1 vite ${VITE}`],
  ["vite", { dev: "vite build --watch", start: "vite serve" }, "Vite", `vite serve ${VITE}`],
  ["@sveltejs/kit", { dev: "vite dev" }, "SvelteKit", `vite dev ${VITE}`],
  ["next", { dev: "next dev -p ${PORT:-3000} --turbopack" }, "Next", `next dev --turbopack ${NEXT}`],
  ["next", { dev: 'concurrently "next dev" api', start: "next start" }, "Next", `next dev ${NEXT}`],
  ["next", { dev: "turbo run dev --filter next" }, "Next", `next dev ${NEXT}`],
  ["nuxt", { dev: "nuxi dev -o --takeover" }, "Nuxt", `nuxi dev ${OTHERS}`],
  ["astro", { dev: "astro dev --force --port 4000" }, "Astro", `astro dev ${OTHERS}`],
])("%s with the scripts %j", (dependency, scripts, name, command) => {
  expect(appIn({ "package.json": `\uFEFF${manifest(dependency, scripts)}\r\n` })).toMatchObject({ name, command });
});

const astro = manifest("astro");
test.each([
  ["a page at the root", { "index.html": "" }, { name: "Static site", place: "" }],
  ["a site in docs", { "docs/index.html": "" }, { name: "Static site", place: "docs" }],
  [
    "a template",
    { "package.json": json({ scripts: { start: "x" } }), "public/index.html": "" },
    { code: "APP_MISSING" },
  ],
  ["a library that tests with Vite", { "package.json": manifest("vitest") }, { code: "APP_MISSING" }],
  ["one app in a monorepo", { "apps/web/package.json": astro, "examples/package.json": astro }, { place: "apps/web" }],
  [
    "two apps",
    { "apps/web/package.json": astro, "docs/package.json": astro },
    { code: "APP_AMBIGUOUS", message: "There are several apps: docs, apps/web" },
  ],
  [
    "the one that is named",
    { "a/b/package.json": astro, "docs/package.json": astro, "kitbag.json": json({ frontend: { folder: "a\\b\\ " } }) },
    { name: "Astro", place: "a/b" },
  ],
  ["a misspelt folder", { "kitbag.json": json({ frontend: { folder: "wbe" } }) }, { code: "APP_MISSING" }],
  [
    "a configured command",
    { "package.json": astro, "kitbag.json": json({ frontend: { command: "make serve" } }) },
    { command: "make serve", framework: { name: "Astro" } },
  ],
])("%s", (_, project, expected) => expect(appIn(project)).toMatchObject(expected));

test.each([{ command: "a\0" }, { folder: "../other" }, { routes: ["pricing"] }])("%j is refused", (frontend) => {
  expect(() => appIn({ "kitbag.json": json({ frontend }) })).toThrow(`frontend.${Object.keys(frontend)}`);
});

function plan(dependency, names, { changed = [], ...more } = {}) {
  const files = Array.isArray(names) ? Object.fromEntries(names.map((name) => [name, page()])) : names;
  const app = appIn({ ...files, ...(dependency && { "package.json": manifest(dependency) }) });
  return planRoutes(findPages(app, Object.keys(files), changed), { configured: [], asked: [], ...more });
}

test.each([
  [
    "next",
    `app/page.tsx app/layout.tsx app/(shop)/cart/page.tsx app/posts/[id]/page.tsx app/_parts/page.tsx app/@modal/in/page.tsx
     app/feed/(.)photo/page.tsx app/docs/[[...slug]]/page.mdx app/api/route.ts src/pages/old/index.js pages/_app.tsx
     pages/api/x.ts pages/404.tsx pages/a.test.tsx`,
    ["/", "/cart", "/docs", "/old"],
    ["/posts/[id]"],
  ],
  ["next", "app/admin/page.tsx", ["/admin"], []],
  ["next", "app/[locale]/page.tsx", ["/"], ["/[locale]"]],
  ["nuxt", "app/pages/index.vue app/pages/map.client.vue pages/u-[id].vue app/app.vue", ["/", "/map"], ["/u-[id]"]],
  [
    "astro",
    "src/pages/index.astro src/pages/a/b.md src/pages/rss.xml.ts src/pages/_draft.astro src/pages/[...all].astro",
    ["/", "/a/b"],
    ["/[...all]"],
  ],
  [
    "@sveltejs/kit",
    "src/routes/+page.svelte src/routes/(app)/[[lang]]/help/+page@.svelte src/routes/x/+server.ts src/routes/[a]/+page.svelte",
    ["/", "/help"],
    ["/[a]"],
  ],
  ["vite", "index.html admin.html public/x.html", ["/", "/admin.html"], []],
  [
    undefined,
    "index.html 404.html blog/index.html blog/c#.html [a].html _layouts/a.html test/a.html",
    ["/", "/[a].html", "/blog/", "/blog/c%23.html"],
    [],
  ],
])("the routes of %s, case %#", (dependency, files, routes, dynamicRoutes) => {
  expect(plan(dependency, files.split(/\s+/))).toEqual({ routes, dynamicRoutes, omittedRoutes: [], skipped: [] });
});

test("a fragment is no page", () => {
  expect(plan(undefined, { "index.html": "<p>a", "nav.html": "<nav></nav>" }).routes).toEqual(["/"]);
});

test("of too many routes, the changed pages come first, and the rest are named", () => {
  const files = ["index", ..."abcdefgh", "z/deep"].map((name) => `src/pages/${name}.astro`);
  expect(plan("astro", files, { changed: ["src/pages/z/deep.astro"] })).toMatchObject({
    routes: ["/z/deep", "/", "/a", "/b", "/c", "/d", "/e", "/f"],
    omittedRoutes: ["/g", "/h"],
    skipped: [],
  });
});

test.each([
  ["app/cart/page.tsx", ["/"], ["/cart", "/"]],
  ["app/cart/parts/Total.tsx", ["/"], ["/cart", "/"]],
  ["pages/old.module.css", ["/"], ["/old", "/"]],
  ["app/cart/page.test.tsx", ["/"], ["/"]],
  ["app/cart/gone/page.tsx", ["/"], ["/"]],
  ["app/cart/page.tsx", ["/shop/", "/shop/cart/?a=1"], ["/shop/cart/?a=1", "/shop/"]],
  ["app/[slug]/page.tsx", ["/cart", "/rye"], ["/rye", "/cart"]],
])("a change to %s beside the configured %j renders %j", (file, configured, routes) => {
  const files = `app/page.tsx app/cart/page.tsx app/cart/page.test.tsx app/cart/parts/Total.tsx pages/old.tsx
    pages/old.module.css ${file.includes("[") ? file : "README.md"}`;
  expect(plan("next", files.split(/\s+/), { changed: [file], configured }).routes).toEqual(routes);
});

test("routes that are asked for skip the usual ones, and configured ones are the usual ones", () => {
  const files = ["index.html", "a.html"];
  expect(plan(undefined, files, { asked: ["/a.html"] })).toMatchObject({ routes: ["/a.html"], skipped: ["/"] });
  expect(plan(undefined, files, { configured: ["/"] })).toMatchObject({ omittedRoutes: ["/a.html"], skipped: [] });
});

test("a route is a path on the app's own server", () => {
  expect(namedRoutes([" /a?b=1,2#c ", "/a?b=1,2#c", "/é"])).toEqual(["/a?b=1,2#c", "/é"]);
  for (const route of ["about", "", "//other", "/\\other", "@other/", "/\t/other"])
    expect(() => namedRoutes([route])).toThrow("is not a route");
  expect(() => namedRoutes([..."abcdefghi"].map((name) => `/${name}`))).toThrow("at most 8");
});

test("the browser is found on PATH, where installers put it, or by the setting", () => {
  const [mac, windows] = ["Applications/Chromium.app/Contents/MacOS/Chromium", "Microsoft/Edge/Application/msedge.exe"];
  const root = tempTree(Object.fromEntries(["bin/google-chrome", mac, windows].map((name) => [name, executable("")])));
  expect(findBrowser({ PATH: join(root, "bin") }, "linux")).toBe(join(root, "bin/google-chrome"));
  expect(findBrowser({ HOME: root }, "darwin")).toBe(join(root, mac));
  expect(findBrowser({ "ProgramFiles(x86)": root }, "win32")).toBe(join(root, windows));
  expect(findBrowser({ HOME: root }, "linux")).toBeUndefined();
  expect(findBrowserTools({}, join(root, mac))).toMatchObject({ browser: join(root, mac) });
  expect(findBrowserTools({ PATH: join(root, "bin") }, "google-chrome").reason).toContain("names no program");
});
