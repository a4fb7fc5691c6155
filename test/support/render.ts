import { join } from "node:path";
import { test } from "vitest";
import { findBrowser } from "../../src/preview/browser-tools.js";
import { THOROUGH } from "./depth.js";
import { CHECKOUT } from "./sandbox.js";
import { executable, link, writeTree } from "./tree.js";

export const BROWSER = findBrowser(process.env);

function needingBrowser(name, ...rest) {
  if (BROWSER) return test(name, ...rest);
  test(name, ({ skip }) => {
    const lack = "No Chromium or Chrome was found; `node scripts/set-up.mjs --hosts` installs one or says how";
    if (process.env.CI) throw new Error(lack);
    skip(lack);
  });
}

/** `test`, for one that needs a real browser. Without one it fails under CI, and elsewhere is skipped with the reason. */
export const browserTest = needingBrowser;
export const thoroughBrowserTest = THOROUGH ? needingBrowser : test.skip;

/** Puts the machine's browser on a sandbox's PATH, and gives the sandbox. */
export function withChromium(box) {
  // Not a link: Chrome's own start script looks for its files beside itself.
  writeTree(box.bin, { chromium: executable(`#!/bin/sh\nexec '${BROWSER}' "$@"\n`) });
  return box;
}

/** A whole page that passes a render, unless `body` or `head` spoil it. */
export function page(body = "<p>Two parcels are on their way.</p>", head = "") {
  return `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>Parcels</title>${head}</head>
<body><main><h1>Parcels</h1>${body}</main></body>
</html>
`;
}

/** The files of a small real Vite app, installed, whose one route passes a render. Its text is in src/main.js. */
export function viteApp(files = {}) {
  const manifest = { private: true, type: "module", scripts: { dev: "vite" }, devDependencies: { vite: "*" } };
  return {
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify(manifest),
    "node_modules/vite": link(join(CHECKOUT, "node_modules/vite")),
    "node_modules/.bin/vite": link("../vite/bin/vite.js"),
    "index.html": page('<p id="status"></p><script type="module" src="/src/main.js"></script>'),
    "src/main.js":
      'import "./style.css";\n\ndocument.querySelector("#status").textContent = "Two parcels are on their way.";\n',
    "src/style.css": "main {\n  max-width: 40rem;\n  margin: 2rem auto;\n}\n",
    ...files,
  };
}
