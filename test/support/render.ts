import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { openWorkspace } from "../../src/config/workspace.js";
import { findBrowser } from "../../src/preview/browser-tools.js";
import { THOROUGH } from "./depth.js";
import { CHECKOUT, sandbox } from "./sandbox.js";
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

/** A server with a grandchild in a group of its own. It lists all three in `../pids`, and what it was asked in `../asked`. */
export const serverScript = (answer) => `
const { appendFileSync, writeFileSync } = require("node:fs");
const { pid } = require("node:child_process").spawn(process.execPath, ["-e", "setInterval(Date, 1e3)"], { detached: true, stdio: "ignore" });
writeFileSync("../pids", [process.ppid, process.pid, pid].join());
const page = ${JSON.stringify(page())};
let turn = 0;
require("node:http").createServer((request, response) => {
  appendFileSync("../asked", request.url + "\\n");
  response.setHeader("content-type", "text/html");
  turn++;
  ${answer}
}).listen(process.env.PORT, process.env.HOST, () => console.log("listening"));
`;

/** A sandbox with these files, these `frontend` settings and, if the machine has one, the browser. */
export function renderBox(files, { frontend, operator } = {}) {
  const box = sandbox({
    project: { ...files, ...(frontend && { "kitbag.json": JSON.stringify({ frontend }) }) },
    home: operator && { ".config/kitbag/config.json": JSON.stringify(operator) },
  });
  return Object.assign(withChromium(box), {
    workspace: () => openWorkspace({ ...box.options, trust: true }),
    write: (more) => writeTree(box.project, more),
    file: (name) => (existsSync(join(box.root, name)) ? readFileSync(join(box.root, name), "utf8") : undefined),
  });
}

/** The same, with `serverScript` as the configured command. */
export const serverBox = (answer, frontend) =>
  renderBox({ "server.cjs": serverScript(answer) }, { frontend: { command: "node server.cjs; true", ...frontend } });
