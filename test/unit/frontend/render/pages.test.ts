import { once } from "node:events";
import { readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { renderEvidence } from "../../../../src/frontend/render/evidence.js";
import { renderFrontend } from "../../../../src/frontend/render/render.js";
import { browserTest, page, renderBox, serverBox, thoroughBrowserTest, viteApp } from "../../../support/render.js";
import { codes } from "../../../support/sandbox.js";
import { expectEnded, pidsIn } from "../../../support/scripts.js";

const ALL = [390, 768, 1440];
const render = (box, options) => renderFrontend(box.workspace(), options);
const brief = ({ problems }) =>
  problems.map(({ route, severity, kind, rule, widths }) => `${route} ${severity} ${rule ?? kind} ${widths}`).sort();
const pngSize = (path) => [16, 20].map((at) => readFileSync(path).readUInt32BE(at));

/** Another server of this test's own, which counts who connects. */
async function neighbour() {
  const seen = { connections: 0 };
  const server = createServer((socket) => socket.destroy(void seen.connections++)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  return Object.assign(seen, { host: `127.0.0.1:${server.address().port}` });
}

const MARKUP = '</li><img src=x onerror="alert(1)">';

browserTest("what is wrong with a page is named, it reaches no other server, and the sheet keeps it text", async () => {
  const other = await neighbour();
  const body = `<div style="overflow: auto" tabindex="0"><p style="width: 2000px">Scrolls by itself</p></div>
    <table class="orders" style="width: 600px"><tr><td>1</td></tr></table>
    <p id="faint" style="color: #ccc">Faint</p><img src="gone.png"><h4 style="height: 2500px">Deep</h4>
    <script src="http://${other.host}/library.js"></script><script src="gone.js"></script>
    <script>console.error(${JSON.stringify(MARKUP)}); new WebSocket("ws://${other.host}"); null.a</script>
    <script>fromTheLibrary()</script>
    <script>new Worker(URL.createObjectURL(new Blob(['fetch("http://${other.host}").catch(() => {})'])))</script>`;
  const box = renderBox({ "index.html": page(body) }, { operator: { frontend: { advisoryAxeRules: ["image-alt"] } } });
  // No init step is needed, not even git's.
  rmSync(join(box.project, ".git"), { recursive: true });
  const result = await render(box);
  expect(brief(result)).toEqual([
    `/ advisory console ${ALL}`,
    `/ advisory exception ${ALL}`,
    `/ advisory heading-order ${ALL}`,
    `/ advisory image-alt ${ALL}`,
    `/ advisory resource ${ALL}`,
    `/ blocking color-contrast ${ALL}`,
    `/ blocking exception ${ALL}`,
    "/ blocking overflow 390",
    `/ blocking resource ${ALL}`,
  ]);
  expect(result.problems).toContainEqual(
    expect.objectContaining({ message: "The page scrolls sideways by 218 px", elements: ["main > table.orders"] }),
  );
  expect([other.connections, result.blockedHosts]).toEqual([0, [other.host]]);
  expect([result.status, codes(result.diagnostics)]).toEqual(["failed", ["OUTSIDE_REQUESTS_BLOCKED", "RENDER_FAILED"]]);
  expect(await renderEvidence(box.workspace())).toMatchObject({ passed: false, status: "failed" });
  box.write({ "new.css": "" });
  expect((await renderEvidence(box.workspace())).reason).toBe("The tree has changed since the render: new.css");
  const sheet = readFileSync(result.contactSheet, "utf8");
  expect(sheet).toContain("&#60;/li&#62;&#60;img src=x onerror=&#34;");
  expect(sheet.match(/<img [^>]*/g).map((tag) => /src="data:image\/png;/.test(tag))).toEqual(Array(6).fill(true));
  const heights = [2000, result.screenshots[0].pageHeight - 2000];
  const sizes = result.screenshots.map(({ path }) => pngSize(path));
  expect(sizes).toEqual(ALL.flatMap((width) => heights.map((height) => [width, height])));
});

browserTest("a blank page is named, and a server that writes in the tree is no pass", async () => {
  const blank = '<!doctype html><p style="opacity: 0">Never shown</p>';
  const cache = 'require("node:fs").mkdirSync(".cache", { recursive: true }); writeFileSync(".cache/a", "");';
  const box = serverBox(`${cache} response.end('${blank}')`);
  const result = await render(box);
  expect(brief(result)).toEqual([`/ blocking blank ${ALL}`]);
  expect(result).toMatchObject({ status: "tree-changed", touched: [".cache/a"] });
  expect(await renderEvidence(box.workspace())).toMatchObject({
    reason: "The tree changed during the render: .cache/",
  });
  await expectEnded(await pidsIn(box));
});

thoroughBrowserTest("the contact sheet passes a render itself, in both schemes", async () => {
  const body = `<p style="width: 900px">a</p><h4>b</h4><script>console.error("${"x".repeat(300)}")</script>`;
  const sheet = readFileSync((await render(renderBox({ "index.html": page(body) }))).contactSheet, "utf8");
  const dark = sheet.replace("(prefers-color-scheme: dark)", "all");
  expect(await render(renderBox({ "index.html": sheet, "dark.html": dark }))).toMatchObject({
    status: "passed",
    problems: [],
  });
});

thoroughBrowserTest("error statuses, redirects and pages that never end", async () => {
  const other = await neighbour();
  const box = serverBox(
    `const redirect = (location) => response.writeHead(302, { location }).end();
    if (request.url === "/gone") response.writeHead(404).end();
    else if (request.url === "/broken") response.writeHead(500).end("Oops");
    else if (request.url === "/account") redirect("/login");
    else if (request.url === "/away") redirect("http://${other.host}/");
    else if (request.url === "/busy") response.end(page + "<script>for (;;);</script>");
    else if (request.url === "/polls") response.end(page + "<script>fetch('/never')</script>");
    else if (request.url === "/leaves") response.end(page + "<script>location = '/slow'; setTimeout(() => null.a, 200)</script>");
    else if (request.url === "/slow") setTimeout(() => response.end(page), 2000);
    else if (request.url !== "/never") response.end(page);`,
    { routes: ["/gone", "/broken", "/account", "/away", "/polls", "/leaves", "/busy"], timeoutSeconds: 30 },
  );
  expect(brief(await render(box))).toEqual([
    `/account advisory redirect ${ALL}`,
    `/away blocking load ${ALL}`,
    `/broken blocking status ${ALL}`,
    `/busy blocking load ${ALL}`,
    `/gone blocking status ${ALL}`,
    `/leaves advisory redirect ${ALL}`,
  ]);
  expect(other.connections).toBe(0);
});

thoroughBrowserTest("overflow is laid at the right element, and what cannot scroll is none", async () => {
  const wide = '<p id="wide" style="width: 500px">a</p>';
  const result = await render(
    renderBox({
      "index.html": page(`<p id="word">${"w".repeat(50)}</p><p>b</p>`),
      "rtl.html": page(wide).replace("<html", '<html dir="rtl"'),
      "clipped.html": page(wide, "<style>body { overflow-x: hidden }</style>"),
      "drawer.html": page('<p style="position: fixed; left: 100%; width: 300px">a</p>'),
    }),
  );
  expect(result.problems.map(({ route, elements }) => [route, elements])).toEqual([
    ["/", ["main > p#word"]],
    ["/rtl.html", ["main > p#wide"]],
  ]);
});

thoroughBrowserTest("a photograph stays small enough for a model, and --route is no evidence", async () => {
  const noise = `<canvas width="1400" height="1800" style="max-width: 100%"></canvas><script>
    const context = document.querySelector("canvas").getContext("2d"), image = context.createImageData(1400, 1800);
    image.data.forEach((_, at) => { image.data[at] = Math.random() * 256 });
    context.putImageData(image, 0, 0)</script>`;
  const box = renderBox({ "index.html": page(), "photo.html": page(noise) });
  const { screenshots } = await render(box, { routes: ["/photo.html"] });
  expect(screenshots.at(-1).mediaType).toBe("image/jpeg");
  expect(Math.max(...screenshots.map(({ path }) => statSync(path).size))).toBeLessThanOrEqual(900_000);
  expect(await renderEvidence(box.workspace())).toMatchObject({ passed: false, status: "partial" });
});

thoroughBrowserTest("a file that is rewritten as it was costs a second look, and no pass", async () => {
  const box = serverBox('writeFileSync("generated.txt", "same"); response.end(page)');
  box.write({ "generated.txt": "same" });
  expect(await render(box)).toMatchObject({ status: "passed", screenshots: { length: 3 } });
  expect(box.file("asked").match(/^\/$/gm)).toHaveLength(1 + 2 * ALL.length);
});

thoroughBrowserTest("a server that dies under the browser fails the render", async () => {
  const box = serverBox(
    'if (turn > 1) process.exit(process.kill(pid) && console.log("out of memory")); response.end(page)',
  );
  expect(await render(box)).toMatchObject({ status: "failed", server: { output: "listening\nout of memory" } });
});

// The import is hidden from Vite's first scan. Each load of the page is counted in ../loads.
const LATE_DEPENDENCY = `import { appendFileSync } from "node:fs";
export default { plugins: [{
  name: "late",
  transform: (_, id) => (id.endsWith("late.js") ? 'export { default } from "parcels";' : undefined),
  transformIndexHtml: () => appendFileSync("../loads", "x"),
}] };`;

const withLateDependency = (needed) =>
  renderBox(
    viteApp({
      "vite.config.js": LATE_DEPENDENCY,
      "node_modules/shared/index.js": "module.exports = 1;",
      "node_modules/early/index.js": 'module.exports = require("shared");',
      "node_modules/parcels/index.js": `module.exports = require("${needed}") + " parcel";`,
      "src/late.js": "",
      "src/main.js": `import "early";
        await new Promise((resolve) => setTimeout(resolve, 200));
        document.body.innerHTML = "<main><h1>" + (await import("./late.js")).default + "</h1></main>";`,
      "index.html": page().replace(/<main>.*<\/main>/, '<script type="module" src="/src/main.js"></script>'),
    }),
  );

thoroughBrowserTest("Vite's reload for a dependency that it finds late is waited for", async () => {
  const box = withLateDependency("shared");
  expect(await render(box)).toMatchObject({ status: "passed", problems: [] });
  expect(box.file("loads").length).toBeGreaterThan(1 + ALL.length);
});

for (const logLevel of ["info", "silent"]) {
  thoroughBrowserTest(`Vite at log level ${logLevel} is started again if it serves a stale bundle`, async () => {
    const box = withLateDependency("early");
    box.write({ "vite.config.js": LATE_DEPENDENCY.replace("{ plugins", `{ logLevel: "${logLevel}", plugins`) });
    const said = [];
    const result = await renderFrontend({ ...box.workspace(), onProgress: (line) => said.push(line) });
    expect(result).toMatchObject({ status: "passed", problems: [] });
    expect(said.filter((line) => line.includes("started again"))).toHaveLength(1);
  });
}

thoroughBrowserTest("Vite's error overlay fails the render, and is quoted", async () => {
  const { status, problems } = await render(renderBox(viteApp({ "src/main.js": 'import "./absent.js";' })));
  expect(status).toBe("failed");
  expect(problems.find(({ kind }) => kind === "overlay").message).toContain('Failed to resolve import "./absent.js"');
});
