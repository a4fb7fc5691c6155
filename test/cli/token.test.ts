import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listFilesBelow } from "../../src/base/files.js";
import { commandLines } from "../support/command-lines.js";
import {
  answerWithGit,
  catalogOf,
  demandLogin,
  manifest,
  passwordOf,
  rewriteGithub,
  serve,
} from "../support/github.js";
import { sandbox } from "../support/sandbox.js";

const TOKEN = "made-up-$(token)-5f2c91";
const FORMS = [TOKEN, encodeURIComponent(TOKEN), btoa(`x-access-token:${TOKEN}`).replace(/=+$/, "")];
const RESOLVE = ["air", "resolve", "--no-scope", "--git-protocol", "https"];

const holdsToken = (text) => FORMS.some((form) => text.includes(form));

/** Git may speak only plain http, and so only to the loopback server that its settings put in GitHub's place. */
async function privateCatalog(answer) {
  const box = sandbox({
    home: { ".air/air.json": manifest({ catalogs: ["github://acme/lib"] }) },
    env: { GIT_ALLOW_PROTOCOL: "http" },
  });
  const lib = box.repository("github/acme/lib.git", catalogOf(["ship"]));
  const origin = await serve((request, response) => {
    if (passwordOf(request) === TOKEN) (answer ?? answerWithGit)(box, request, response);
    else demandLogin(response, `Refused ${passwordOf(request)} in ${request.headers.authorization}\n`);
  });
  rewriteGithub(box, origin);
  return { ...box, lib, origin, configure: (...pair) => box.git(box.home, "config", "--global", ...pair) };
}

test("the token opens a mirror that demands it, and reaches no file, command line, trace or helper", async () => {
  const seen = { pid: 0, commands: [], files: [], teams: new Set() };
  const leakyFiles = (box) =>
    listFilesBelow(box.root)
      .filter(({ path, entry }) => entry.isFile() && holdsToken(readFileSync(join(box.root, path), "latin1")))
      .map(({ path }) => path);
  // While a request waits, git is running and its clone is on disk.
  const box = await privateCatalog((box, request, response) => {
    seen.commands.push(...commandLines(seen.pid));
    seen.files.push(...leakyFiles(box));
    seen.teams.add(request.headers["x-team"]);
    answerWithGit(box, request, response);
  });
  box.configure("credential.helper", "store");
  box.configure("trace2.eventTarget", join(box.home, "trace2"));
  box.configure("trace2.envVars", "AIR_GITHUB_TOKEN");
  const options = {
    started: ({ pid }) => Object.assign(seen, { pid }),
    env: {
      AIR_GITHUB_TOKEN: `${TOKEN}\n`,
      GIT_TRACE: "1",
      GIT_TRACE_CURL: join(box.home, "trace"),
      GIT_TRACE_REDACT: "0",
      GIT_CONFIG_COUNT: "2",
      GIT_CONFIG_KEY_0: "http.extraHeader",
      GIT_CONFIG_VALUE_0: "X-Team: ours",
      GIT_CONFIG_KEY_1: `credential.${box.origin}.helper`,
      GIT_CONFIG_VALUE_1: "store",
    },
  };

  const first = await box.kitbag(...RESOLVE, options);
  expect(first).toMatchObject({ status: 0, stderr: "" });
  expect(Object.keys(JSON.parse(first.stdout).skills)).toEqual(["ship"]);
  box.lib.commit(catalogOf(["new"]));
  const update = await box.kitbag("air", "update", "--git-protocol", "https", options);
  expect(update).toMatchObject({ status: 0, stdout: expect.stringContaining("updated"), stderr: "" });

  if (existsSync("/proc/self/task")) expect(seen.commands.join()).toContain("remote-http");
  expect([...seen.commands, first.stdout, update.stdout].filter(holdsToken)).toEqual([]);
  expect([...seen.files, ...leakyFiles(box)]).toEqual([]);
  expect(existsSync(join(box.home, ".git-credentials"))).toBe(false);
  expect([...seen.teams]).toEqual(["ours"]);
});

test("with no token, a wrong one, or over ssh, the source is an error that never shows the token", async () => {
  const box = await privateCatalog();
  const failure = (text) => ({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(new RegExp(`^Error: Failed to clone github://acme/lib .*${text}.*\n$`)),
  });
  expect(await box.kitbag(...RESOLVE)).toMatchObject(failure("set AIR_GITHUB_TOKEN"));
  expect(await box.kitbag("air", "resolve", { env: { AIR_GITHUB_TOKEN: TOKEN } })).toMatchObject(
    failure("--git-protocol https"),
  );
  // The server quotes what it was sent.
  expect(await box.kitbag(...RESOLVE, { env: { AIR_GITHUB_TOKEN: "wrong-77" } })).toMatchObject(
    failure("Refused \\*{3} in Basic \\*{3}"),
  );
});

test("a redirect takes the token nowhere, even where the user's settings follow redirects", async () => {
  const received = [];
  const elsewhere = await serve((request, response) => {
    received.push(passwordOf(request));
    // It lists its refs to anyone, so that git moves over, and only then asks for a login.
    if (request.method === "GET") answerWithGit(box, request, response);
    else demandLogin(response);
  });
  const box = await privateCatalog((_, request, response) => {
    response.writeHead(302, { Location: elsewhere + request.url }).end();
  });
  box.configure(`http.${box.origin}/acme.followRedirects`, "true");
  expect(await box.kitbag(...RESOLVE, { env: { AIR_GITHUB_TOKEN: TOKEN } })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("follows no redirect"),
  });
  expect(received).toEqual([]);
});
