import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findFrontendFiles, isFrontendPath } from "../../../src/frontend/check/files.js";
import { skipReason } from "../../../src/frontend/check/skip.js";
import { link, writeTree } from "../../support/tree.js";
import { worktree } from "../../support/worktree.js";

const pathsOf = ({ files }) => files.map(({ path }) => path);
const TREE = {
  ".gitignore": "generated/\n",
  "README.md": "",
  "index.html": "",
  "src/App.TSX": "",
  "src/App.test.tsx": "",
  "src/alias.css": link("main.css"),
  "src/main.css": "",
  "generated/page.html": "",
  "node_modules/a/a.css": "",
};

test.each([
  ["src/App.tsx", undefined],
  ["app/build/page.tsx", undefined],
  ["src/routes/test/+page.svelte", undefined],
  ["src/components/vendor/VendorCard.vue", undefined],
  ["docs/.vitepress/theme/Layout.vue", undefined],
  ["app/build/page.module.css", undefined],
  ["src/pages/coverage/index.html", undefined],
  ["src/app/test/quiz.component.html", undefined],
  ["app/.well-known/security/page.tsx", undefined],
  ["packages/app/dist/index.html", "built"],
  ["src/app/vendor/reset.css", "vendored"],
  ["src/admin.css", undefined],
  ["src/price-min.vue", undefined],
  ["src/latest/Story.tsx", undefined],
  ["dist/index.html", "built"],
  ["packages/ui/dist/Button.svelte", "built"],
  ["docs/.vitepress/dist/index.html", "built"],
  ["src/vendor/reset.css", "vendored"],
  ["src/node_modules/a/A.tsx", "vendored"],
  ["public/site.min.css", "minified"],
  ["src/Button.stories.tsx", "test"],
  ["src/test/render.tsx", "test"],
  ["app/__tests__/page.tsx", "test"],
  [".claude/skills/a/template.html", "hidden"],
])("%s is skipped as %s", (path, reason) => {
  expect([skipReason(path), isFrontendPath(path)]).toEqual([reason, reason === undefined]);
});

test("git's files are found from any folder, and what is left out is named", async () => {
  const box = worktree(TREE);
  expect(await findFrontendFiles(box.placeAt(box.at("src")))).toMatchObject({
    root: box.project,
    files: [{ path: "index.html", location: box.at("index.html") }, { path: "src/App.TSX" }, { path: "src/main.css" }],
    skipped: [
      { path: "node_modules/a/a.css", reason: "vendored" },
      { path: "src/App.test.tsx", reason: "test" },
      { path: "src/alias.css", reason: "link" },
    ],
    truncated: false,
  });
});

test("a route named like a skipped folder is kept from any folder, and a skipped script of a change is named", async () => {
  const routes = ["app/build/page.tsx", "app/test/page.js"];
  const all = [...routes, "test/unit.js", "vendor/widget.js"];
  const box = worktree(Object.fromEntries(all.map((path) => [path, ""])));
  expect(pathsOf(await findFrontendFiles(box.place, { paths: ["app"], withScripts: true }))).toEqual(routes);
  expect(await findFrontendFiles(box.place, { only: new Set(all), withScripts: true })).toMatchObject({
    files: routes.map((path) => ({ path })),
    skipped: [{ path: "vendor/widget.js", reason: "vendored" }],
  });
});

test("outside git the folder is walked", async () => {
  const box = worktree(TREE);
  rmSync(box.at(".git"), { recursive: true });
  const found = await findFrontendFiles(box.placeAt(box.project));
  expect(pathsOf(found)).toEqual(["generated/page.html", "index.html", "src/App.TSX", "src/main.css"]);
});

test("what is named is read once, even if it is ignored, skipped or outside", async () => {
  const box = worktree(TREE);
  const outside = join(writeTree(box.root, { "other.vue": "" }), "other.vue");
  const paths = [".", "App.test.tsx", "alias.css", "../generated", outside];
  const found = await findFrontendFiles(box.placeAt(box.at("src")), { paths });
  expect(pathsOf(found)).toEqual([outside, "generated/page.html", "src/App.TSX", "src/App.test.tsx", "src/main.css"]);
});

test("a named path must exist, be of a known type, and not be a link out of the repository", async () => {
  const box = worktree({ ...TREE, "out.css": link("../secret.css") });
  writeTree(box.root, { "secret.css": "" });
  for (const [path, code] of [
    ["src/Ap.tsx", "PATH_NOT_FOUND"],
    ["", "PATH_NOT_FOUND"],
    ["README.md", "NOT_A_FRONTEND_FILE"],
    ["out.css", "LINK_OUTSIDE"],
  ])
    await expect(findFrontendFiles(box.place, { paths: [path] })).rejects.toMatchObject({ code });
});
