import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { withoutCredentials } from "../../../src/base/credentials.js";
import { openLibrary } from "../../../src/disclosure/open-library.js";
import { outdatedPackages } from "../../../src/install/update/outdated.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { commandLines } from "../../support/command-lines.js";
import { answerWithGit, demandLogin, passwordOf, serve } from "../../support/github.js";
import { plainSettings } from "../../support/sandbox.js";
import { readTree, writeTree } from "../../support/tree.js";
import { packageBox, skills } from "./support.js";

const said = (job) => job.catch((error) => [error.message, { ...error }]);
const filesWithSecret = (root) =>
  Object.entries(readTree(root)).flatMap(([path, text]) => (JSON.stringify(text).includes("sesame") ? [path] : []));

/** Everything that kitbag says of a project with these settings. */
async function allOutput(box, settings) {
  writeTree(box.project, { "kitbag.json": plainSettings({ hosts: ["claude"], ...settings }) });
  const asked = [];
  const confirmTrust = async (_, requests) => asked.push(requests) > 0;
  const options = { ...box.options, confirmTrust, onProgress: (message) => asked.push(message) };
  const jobs = [prepare, outdatedPackages, box.update, box.packages, async () => (await openLibrary(options)).list()];
  for (const job of jobs) asked.push(await said(job(options)));
  return JSON.stringify(asked);
}

test.each([
  ["fatal: repository 'https://t@h/r?token=x/' not found", "fatal: repository 'https://h/r' not found"],
  ["unable to access 'http://h/r?a=b'c&d': 403", "unable to access 'http://h/r': 403"],
  ["ssh://git:pw@h/r#x and git://t@h/r", "ssh://git@h/r and git://h/r"],
  ["github://acme/lib@main, or file:///a?b", "github://acme/lib@main, or file:///a?b"],
])("%s is shown as %s", (text, shown) => {
  expect(withoutCredentials(text)).toBe(shown);
});

test("a token in a query is neither sent, saved nor shown, whether typed or written into kitbag.json", async () => {
  const box = packageBox({ env: { GIT_ALLOW_PROTOCOL: "http:file" } });
  box.repository("github/kit", skills("a"));
  const requests = [];
  const origin = await serve(
    (request, response) => requests.push(request.url) && answerWithGit(box, request, response),
  );
  const url = `${origin}/kit?private_token=open "sesame"`;
  const added = await box.add(url, { global: true });
  const output = await allOutput(box, { packages: { kit: { url } } });
  expect([box.delivered(), box.pins().kit.url]).toEqual([["a"], `${origin}/kit`]);
  expect(JSON.stringify([added, output, requests])).not.toContain("sesame");
  expect([filesWithSecret(box.home), filesWithSecret(box.project)]).toEqual([[], ["kitbag.json"]]);
});

async function guardedKit(authorization, onRequest) {
  const box = packageBox({ env: { GIT_ALLOW_PROTOCOL: "http:file" } });
  box.repository("github/kit", skills("a"));
  box.configureGit("credential.helper", "store");
  const origin = await serve((request, response) => {
    onRequest?.();
    if (request.headers.authorization === `Basic ${btoa(authorization)}`) answerWithGit(box, request, response);
    else demandLogin(response);
  });
  return { ...box, withUser: (user) => origin.replace("//", `//${user}@`) };
}

test("a password in a URL reaches no command line and no credential helper", async () => {
  const commands = [];
  const box = await guardedKit("me:open $sesame@", () => commands.push(...commandLines(process.pid)));
  await box.add(`${box.withUser("me:open%20$sesame%40")}/kit`, { hosts: ["claude"] });
  expect(box.delivered()).toEqual(["a"]);
  if (existsSync("/proc/self/task")) expect(commands.join()).toContain("remote-http");
  expect(commands.filter((line) => line.includes("sesame"))).toEqual([]);
  expect(filesWithSecret(box.home)).toEqual([]);
});

test.each([
  ["a token", "token", "token:"],
  ["a name whose password a helper has", "me", "me:kept"],
])("a user alone in a URL works as %s", async (_, user, authorization) => {
  const box = await guardedKit(authorization);
  writeTree(box.home, { ".git-credentials": `${box.withUser("me:kept")}\n` });
  await box.add(`${box.withUser(user)}/kit`, { hosts: ["claude"] });
  expect(box.delivered()).toEqual(["a"]);
});

test("a server that repeats the password is not quoted with it", async () => {
  const box = packageBox({ env: { GIT_ALLOW_PROTOCOL: "http:file" } });
  const origin = await serve((request, response) => {
    const headers = { "WWW-Authenticate": "Basic", "Content-Type": "text/plain" };
    const password = passwordOf(request);
    response.writeHead(password ? 403 : 401, headers).end(`No: ${password} ${request.headers.authorization}\n`);
  });
  const [message] = await said(box.add(`${origin.replace("//", "//me:open%20sesame@")}/kit`));
  expect(message).toMatch(/No: \*\*\* Basic \*\*\*/);
});

test.each([
  "https://me:open/sesame@example.invalid/kit",
  "https://me:open#sesame@example.invalid/kit",
  "me:sesame@example.invalid/kit",
  "https://sesame@example.invalid/kit",
  "ssh://git:sesame@example.invalid/kit?x=sesame",
  "github://sesame@acme/kit",
])("%s is refused or fails without being repeated", async (url) => {
  const box = packageBox();
  const output = [JSON.stringify(await said(box.add(url)))];
  // Without a scheme, a catalog is a folder.
  for (const settings of [{ packages: { kit: { url } } }, ...(url.includes("://") ? [{ catalogs: [url] }] : [])])
    output.push(await allOutput(box, settings));
  expect(output.join().match(/.{0,80}sesame/g)).toBe(null);
  expect(filesWithSecret(box.home)).toEqual([]);
});
