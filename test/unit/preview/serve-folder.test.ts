import { once } from "node:events";
import { truncateSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { serveFolder } from "../../../src/preview/serve-folder.js";
import { ask } from "../../support/ask-server.js";
import { link, tempTree } from "../../support/tree.js";

async function served(files) {
  const root = tempTree(files);
  const refused = [];
  const server = await serveFolder(join(root, "site"), { onRefused: (_, reason) => refused.push(reason) });
  onTestFinished(server.close);
  return { ...server, root, refused };
}

test.each([
  ["", "index.html", "text/html; charset=utf-8"],
  ["a/b.mjs?v=1", "a/b.mjs", "text/javascript; charset=utf-8"],
  [encodeURIComponent("é #1 100%?.MP4"), "é #1 100%?.MP4", "video/mp4"],
  ["plan.md", "plan.md", "text/plain; charset=utf-8"],
])("/%s is served with its type", async (address, name, type) => {
  const { url } = await served({ [`site/${name}`]: "content" });
  const headers = { "content-type": type, "content-length": "7", "referrer-policy": "same-origin" };
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  expect(await ask(url + address)).toMatchObject({ status: 200, headers, body: "content" });
  expect(await ask(url + address, {}, "HEAD")).toMatchObject({ status: 200, headers, body: "" });
});

test.each([
  ["bytes=0-0", 206, "bytes 0-0/10", "0"],
  ["bytes=7-", 206, "bytes 7-9/10", "789"],
  ["bytes=-2", 206, "bytes 8-9/10", "89"],
  ["bytes=8-99", 206, "bytes 8-9/10", "89"],
  ["bytes=10-", 416, "bytes */10", ""],
  ["bytes=0-1,4-5", 200, undefined, "0123456789"],
  ["nonsense", 200, undefined, "0123456789"],
])("the range %s", async (range, ...expected) => {
  const { url } = await served({ "site/a.mp4": "0123456789" });
  const { status, headers, body } = await ask(`${url}a.mp4`, { range });
  expect([status, headers["content-range"], body]).toEqual(expected);
});

test.each([
  ["../private.txt", "outside"],
  ["%2e%2e%2fprivate.txt", "outside"],
  ["..%5cprivate.txt", "outside"],
  ["a.txt%00", "outside"],
  ["out.txt", "link leads outside"],
  ["up/private.txt", "link leads outside"],
  [".env", "dot file"],
  ["%2ehidden/a.txt", "dot file"],
  ["env.txt", "dot file"],
  ["folder/", "no such file"],
  ["odd/", "no such file"],
  ["loop", "ELOOP"],
  ["x".repeat(300), "ENAMETOOLONG"],
])("%s is refused, and the server goes on", async (address, reason) => {
  const { url, refused } = await served({
    "private.txt": "private",
    "site/.env": "private",
    "site/.hidden/a.txt": "private",
    "site/out.txt": link("../private.txt"),
    "site/up": link(".."),
    "site/env.txt": link(".env"),
    "site/loop": link("loop"),
    "site/folder/empty.css": "",
    "site/odd/index.html/": "",
    "site/inside.css": link("folder/empty.css"),
  });
  expect(await ask(url + address)).toMatchObject({ status: 404, body: "" });
  expect(refused).toEqual([expect.stringContaining(reason)]);
  expect(await ask(`${url}inside.css`)).toMatchObject({ status: 200, body: "" });
});

test("a request needs the secret path, the server's own Host and a reading method", async () => {
  const { url, refused } = await served({ "site/a.txt": "a" });
  const { origin, port } = new URL(url);
  const answers = await Promise.all([
    ask(`${origin}/a.txt`),
    ask(`${origin}/a.txt`, { "sec-fetch-dest": "document" }),
    ask(`${origin}/${"0".repeat(32)}/a.txt`),
    ask(`${url}%zz`),
    ask(`${url}a.txt`, { host: `example.invalid:${port}` }),
    ask(`${url}a.txt`, {}, "POST"),
    ask(`${origin}/a.txt`, { cookie: `kitbag-${port}=${"0".repeat(32)}` }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([404, 404, 404, 404, 403, 405, 404]);
  expect(answers.flatMap(({ headers }) => headers["set-cookie"] ?? [])).toEqual([]);
  expect(refused).toEqual([]);
});

// A browser runs a module once for each address that names it, so a redirect would run a bundle's entry twice.
test("a browser that has the secret gets the site at the root, with no redirect for its parts", async () => {
  const { url } = await served({ "site/index.html": "home", "site/assets/a.js": "a", "site/about/index.html": "us" });
  const { origin } = new URL(url);
  const visit = async (address) => (await ask(url + address, { "sec-fetch-dest": "document" })).headers;
  const visits = await Promise.all(["index.html?a", "my-index.html", "/other"].map(visit));
  expect(visits.map(({ location }) => location)).toEqual(["/?a", "/my-index.html", "//other"].map((to) => origin + to));
  const [set] = visits[0]["set-cookie"];
  expect(set).toContain("HttpOnly");

  const cookie = `theme=dark; ${set.split(";")[0]}`;
  const addresses = ["/", "/assets/a.js", "/about?a", "/about/?a"];
  expect(await Promise.all(addresses.map((address) => ask(origin + address, { cookie })))).toMatchObject([
    { status: 200, body: "home" },
    { status: 200, body: "a", headers: { "cross-origin-resource-policy": "same-origin" } },
    { status: 302, headers: { location: `${origin}/about/?a` } },
    { status: 200, body: "us" },
  ]);
  expect(await ask(`${url}assets/a.js`, { cookie })).toMatchObject({ status: 200, body: "a" });
});

test("a reader may hang up, and closing cuts off one that stays", async () => {
  const { url, root, close, refused } = await served({ "site/a.mp4": "" });
  truncateSync(join(root, "site/a.mp4"), 2 ** 28);
  const start = async () => (await once(get(`${url}a.mp4`, { agent: false }), "response"))[0];
  (await start()).destroy();
  const staying = await start();
  close();
  await expect(staying.toArray()).rejects.toMatchObject({ code: "ECONNRESET" });
  expect(refused).toEqual([]);
});
