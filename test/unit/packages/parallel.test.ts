import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { outdatedPackages } from "../../../src/install/update/outdated.js";
import { fetchEach, MOST_FETCHES_AT_ONCE } from "../../../src/packages/fetch-each.js";
import { prepare } from "../../../src/prepare/prepare.js";
import { answerWithGit, catalogOf, demandLogin, passwordOf, rewriteGithub, serve } from "../../support/github.js";
import { plainSettings } from "../../support/sandbox.js";
import { executable, skill, writeTree } from "../../support/tree.js";
import { packageBox, skills } from "./support.js";

const overHttp = () => packageBox({ env: { GIT_ALLOW_PROTOCOL: "http:file" } });

/** Answers the first request of a git command only once another is waiting too, and then the later one first. */
function serveInPairs(box) {
  const waiting = [];
  return serve((request, response) => {
    if (!request.url.includes("/info/refs")) return answerWithGit(box, request, response);
    if (waiting.unshift([request, response]) === 2) for (const pair of waiting.splice(0)) answerWithGit(box, ...pair);
  });
}

test("prepare, --outdated and update fetch together, then ask one by one in a fixed order", async () => {
  const box = overHttp();
  const origin = await serveInPairs(box);
  rewriteGithub(box, origin);
  const kits = ["b", "a"].map((name) => box.repository(`github/${name}`, skills(name)));
  const catalogs = ["d", "c"].map((name) => box.repository(`github/acme/${name}.git`, catalogOf([name])));
  writeTree(box.project, {
    "kitbag.json": plainSettings({
      hosts: ["claude"],
      packages: { b: { url: `${origin}/b` }, a: { url: `${origin}/a` } },
      catalogs: ["github://acme/d", "github://acme/c"],
      select: { skills: ["c", "d"] },
    }),
  });
  const options = { ...box.options, trust: true };
  expect([(await prepare(options)).diagnostics, box.delivered()]).toEqual([[], ["a", "b", "c", "d"]]);

  for (const [at, id] of ["b", "a", "d", "c"].entries())
    [...kits, ...catalogs][at].commit({ [`skills/${id}/SKILL.md`]: skill(id, { body: "Later." }) });
  const order = ["b", "a", "github://acme/d", "github://acme/c"];
  expect((await outdatedPackages(options)).packages).toMatchObject(order.map((name) => ({ name, status: "outdated" })));

  const events = [];
  const confirm = async ({ name }) => {
    events.push(name);
    await new Promise(setImmediate);
    return events.push("answered") > 0;
  };
  const { packages } = await box.update({ ...options, confirm });
  expect(packages).toMatchObject(order.map((name) => ({ name, status: "updated" })));
  expect(events).toEqual([...order.slice(2), ...order.slice(0, 2)].flatMap((name) => [name, "answered"]));
});

test("only so many fetches run at once, and one that fails costs no other", async () => {
  let [running, most] = [0, 0];
  const items = Array.from({ length: 20 }, (_, at) => at);
  const outcomes = await fetchEach({ interactive: false }, items, async (_, item) => {
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running--;
    if (item === 3) throw new Error("three");
    return item;
  });
  expect(most).toBe(MOST_FETCHES_AT_ONCE);
  expect(outcomes.map(({ value, reason }) => value ?? reason.message)).toEqual(items.with(3, "three"));
});

test("fetches that need a password ask for it one after the other", async () => {
  const box = overHttp();
  const log = join(box.root, "asked");
  const origin = await serve((request, response) =>
    passwordOf(request) === "sesame" ? answerWithGit(box, request, response) : demandLogin(response),
  );
  const packages = { a: { url: `${origin}/a` }, b: { url: `${origin}/b` } };
  for (const name of ["a", "b"]) box.repository(`github/${name}`, skills(name));
  box.configureGit("credential.useHttpPath", "true");
  writeTree(box.root, { askpass: executable(`#!/bin/sh\necho "$1" >> '${log}'\necho sesame\n`) });
  writeTree(box.project, { "kitbag.json": plainSettings({ hosts: ["claude"], packages }) });
  const env = { ...box.env, GIT_ASKPASS: join(box.root, "askpass") };
  await prepare({ ...box.options, env, trust: true, interactive: true });
  expect([box.delivered(), readFileSync(log, "utf8").match(/\w(?=': $)/gm)]).toEqual([
    ["a", "b"],
    ["a", "a", "b", "b"],
  ]);
});
