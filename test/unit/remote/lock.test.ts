import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addPackage } from "../../../src/install/add.js";
import { removePackage } from "../../../src/install/remove.js";
import { catalogOf } from "../../support/github.js";
import { accept, codes } from "../../support/sandbox.js";
import { readTree, skill, writeTree } from "../../support/tree.js";
import { LIB, PREPARING, remoteBox, skillIds } from "./support.js";

const forgetEverything = (box) => rmSync(join(box.home, ".local"), { recursive: true });
const withoutGit = (box) => ({ env: { ...box.env, PATH: "" } });

test("a plain open starts no git and writes nothing; after a fetch it sees the pinned commit", async () => {
  const box = remoteBox("named");
  const before = readTree(box.home);
  expect(await box.open({}, withoutGit(box))).toMatchObject({
    complete: false,
    requests: [],
    diagnostics: [{ code: "CATALOG_NOT_FETCHED", severity: "warning" }],
  });
  expect(readTree(box.home)).toEqual(before);

  await box.open({ fetch: true });
  expect(existsSync(join(box.project, "kitbag.lock"))).toBe(false);
  const second = box.lib.commit(catalogOf(["ship", "new"]));
  expect(await box.open(PREPARING)).toMatchObject({ complete: true, diagnostics: [] });
  expect(box.pins()).toEqual({ [LIB]: { commit: second, hash: expect.stringMatching(/^sha256:/) } });
  box.lib.commit(catalogOf(["other"]));
  for (const how of [{}, PREPARING]) {
    expect(skillIds(await box.open(how, withoutGit(box)))).toEqual(["@acme/lib/ship", "@acme/lib/new"]);
  }
  expect(skillIds(await box.open({ lock: "operator" }))).toEqual(["@acme/lib/ship"]);
});

test("the flag, the variable, the manifest and the default choose the protocol, and the lock shows none", async () => {
  const box = remoteBox("named");
  const [ssh, https] = ["git@github.com:acme/lib.git", "https://github.com/acme/lib.git"];
  const urlWith = async (gitProtocol, AIR_GIT_PROTOCOL) =>
    (await box.open({}, { gitProtocol, env: { ...box.env, AIR_GIT_PROTOCOL } })).remotes[0].url;
  expect(await urlWith()).toBe(ssh);
  await box.open(PREPARING);
  const overSsh = box.lockText();

  box.list([LIB], { gitProtocol: "https" });
  expect([await urlWith(), await urlWith(undefined, "ssh"), await urlWith("https", "ssh")]).toEqual([
    https,
    ssh,
    https,
  ]);
  await expect(urlWith(undefined, "ftp")).rejects.toMatchObject({ code: "PROTOCOL_INVALID" });
  rmSync(join(box.project, "kitbag.lock"));
  await box.open(PREPARING);
  expect(box.lockText()).toBe(overSsh);
});

test("a source that cannot be fetched is an error that says what to try", async () => {
  const box = remoteBox("named", ["github://acme/gone", `${LIB}@mian`, LIB]);
  const opened = await box.open(PREPARING);
  expect(opened).toMatchObject({
    complete: false,
    diagnostics: [
      { code: "FETCH_FAILED", severity: "error", hint: expect.stringContaining("--git-protocol https") },
      { code: "REF_NOT_FOUND", severity: "error", hint: expect.stringContaining("main") },
    ],
  });
  expect(skillIds(opened)).toEqual(["@acme/lib/ship"]);
});

test("frozen and dry runs never pin, but do restore what is pinned", async () => {
  const box = remoteBox("named");
  await expect(box.open({ ...PREPARING, frozen: true })).rejects.toMatchObject({ code: "LOCK_OUTDATED" });
  expect(codes((await box.open({ ...PREPARING, dryRun: true })).diagnostics)).toEqual(["LOCK_OUTDATED"]);
  expect(readTree(box.project)).toEqual({});

  await box.open(PREPARING);
  box.lib.commit(catalogOf(["other"]));
  for (const how of [{ frozen: true }, { dryRun: true }]) {
    forgetEverything(box);
    expect(skillIds(await box.open({ ...PREPARING, ...how }))).toEqual(["@acme/lib/ship"]);
    expect(skillIds(await box.open())).toEqual(["@acme/lib/ship"]);
  }
});

test("files that differ from the pin are never used", async () => {
  const box = remoteBox("named");
  const [{ folder, pin }] = (await box.open(PREPARING)).remotes;
  writeTree(folder, { "skills/ship/SKILL.md": "Edited" });
  await expect(box.open({ ...PREPARING, frozen: true })).rejects.toMatchObject({ code: "CONTENT_MISMATCH" });
  expect(codes((await box.open(PREPARING)).diagnostics)).toEqual(["STORE_REPAIRED"]);
  expect(readFileSync(join(folder, "skills/ship/SKILL.md"), "utf8")).toContain("name: ship");

  writeTree(box.project, { "kitbag.lock": box.lockText().replace(pin.hash, "sha256:0") });
  forgetEverything(box);
  expect(await box.open(PREPARING)).toMatchObject({ complete: false, diagnostics: [{ code: "CONTENT_MISMATCH" }] });
});

test("a repository's lock cannot take the operator's catalog off its ref, even to a commit in the store", async () => {
  const box = remoteBox("named", [`${LIB}@side`]);
  box.git(box.lib.path, "switch", "--create", "side");
  box.lib.commit(catalogOf(["planted"]));
  box.git(box.lib.path, "switch", "main");
  await box.open(PREPARING);
  box.list([LIB]);
  writeTree(box.project, { "kitbag.lock": box.lockText().replace("@side", "") });

  expect(skillIds(await box.open())).toEqual([]);
  for (const how of [PREPARING, { fetch: true }]) {
    expect(await box.open(how)).toMatchObject({ complete: false, diagnostics: [{ code: "PIN_REFUSED" }] });
  }
  expect(skillIds(await box.open({ fetch: true, lock: "operator" }))).toEqual(["@acme/lib/ship"]);
  expect(skillIds(await box.open(PREPARING, { trust: true }))).toEqual(["@acme/lib/planted"]);
  expect(skillIds(await box.open())).toEqual(["@acme/lib/ship"]);
});

test("nor can it wind back a ref that is a commit", async () => {
  const box = remoteBox("named");
  await box.open(PREPARING);
  const exact = `${LIB}@${box.lib.commit(catalogOf(["fixed"]))}`;
  box.list([exact]);
  writeTree(box.project, { "kitbag.lock": box.lockText().replace(LIB, exact) });
  expect(codes((await box.open(PREPARING)).diagnostics)).toEqual(["PIN_REFUSED"]);
});

test("a repository's remotes wait for trust, and again when someone else moves a pin", async () => {
  const box = remoteBox("repository");
  expect(await box.open(PREPARING)).toMatchObject({
    complete: false,
    requests: [
      { kind: "package", name: LIB, accepted: false, summary: expect.stringMatching(/hooks and MCP servers/) },
    ],
    diagnostics: [{ code: "HELD_BACK", severity: "error" }],
  });
  expect(existsSync(box.store)).toBe(false);

  await box.trustRemotes();
  await box.open(PREPARING);
  expect(await box.open()).toMatchObject({ complete: true, requests: [{ accepted: true }] });

  box.lib.commit(catalogOf(["other"]));
  rmSync(join(box.project, "kitbag.lock"));
  expect(codes((await box.open(PREPARING)).diagnostics)).toEqual(["HELD_BACK"]);
  await box.open(PREPARING, { trust: true });
  expect(await box.open()).toMatchObject({ complete: false, requests: [{ accepted: false }] });
});

test("an untrusted repository's catalog cannot read outside the repository", async () => {
  const box = remoteBox("repository", ["../github/acme/lib.git"]);
  const opened = await box.open();
  expect([skillIds(opened), codes(opened.catalog.diagnostics)]).toEqual([[], ["PATH_OUTSIDE"]]);
  expect(skillIds(await box.open({}, { trust: true }))).toEqual(["@local/ship"]);
});

test("pins outlive packages and another catalog's run, and go when the repository's catalog drops them", async () => {
  const box = remoteBox("repository", [LIB], { env: { KITBAG_TRUST: "1" } });
  await box.open(PREPARING);
  const pinned = box.lockText();
  const { url } = box.repository("tools", { "a/SKILL.md": skill("a") });
  await addPackage(url, { ...box.options, confirm: accept, prepare: false });
  await removePackage("tools", { ...box.options, prepare: false });
  await box.open(PREPARING, { config: join(writeTree(box.home, { "air.json": "{}" }), "air.json") });
  box.list([]);
  await box.open({ ...PREPARING, dryRun: true });
  expect(box.lockText()).toBe(pinned);
  await box.open(PREPARING);
  expect(existsSync(join(box.project, "kitbag.lock"))).toBe(false);
});

test("a named catalog's pin gives no yes to a remote that the repository had not been granted", async () => {
  const box = remoteBox("repository", []);
  await box.trustRemotes();
  box.list([LIB]);
  await box.open(PREPARING, { config: "air.json" });
  expect([Object.keys(box.pins()), (await box.open()).requests]).toMatchObject([[LIB], [{ accepted: false }]]);
});
