import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { outdatedPackages } from "../../../src/install/update/outdated.js";
import { codes } from "../../support/sandbox.js";
import { readTree, writeTree } from "../../support/tree.js";
import { LIB, PREPARING, remoteBox } from "../remote/support.js";
import { packageBox, skills } from "./support.js";

test("each package's standing is told apart, and nothing is written", async () => {
  const box = packageBox();
  const [kit, lost] = ["kit", "lost"].map((name) => box.repository(name, skills(name)));
  for (const branch of ["still", "deleted"]) box.git(kit.path, "branch", branch);
  const refs = { moved: undefined, still: "still", deleted: "deleted", fixed: kit.first };
  for (const [name, ref] of Object.entries(refs)) await box.add(kit.url, { name, ref });
  await box.add(lost.url);
  await box.add(kit.url, { global: true });
  const newest = kit.commit(skills("b"));
  box.git(kit.path, "branch", "--delete", "deleted");
  for (const folder of [lost.path, join(box.store, ".incoming")]) rmSync(folder, { recursive: true });

  const before = [readTree(box.home), readTree(box.project)];
  const { packages, diagnostics } = await outdatedPackages(box.options);
  expect(packages).toMatchObject([
    { name: "moved", status: "outdated", commit: kit.first, newest },
    { name: "still", status: "current" },
    { name: "deleted", status: "unknown" },
    { name: "fixed", status: "pinned" },
    { name: "lost", status: "unreachable", commit: lost.first },
    { name: "kit", global: true, status: "outdated", newest },
  ]);
  expect(codes(diagnostics)).toEqual(["REF_NOT_FOUND", "FETCH_FAILED"]);
  expect([readTree(box.home), readTree(box.project)]).toEqual(before);
});

test("a remote catalog is asked only once it is trusted and pinned, and is never fetched", async () => {
  const box = remoteBox("repository");
  const standing = async () => {
    const { packages, diagnostics } = await outdatedPackages(box.options);
    return [...packages.map(({ name, status }) => `${name} ${status}`), ...codes(diagnostics)];
  };
  expect(await standing()).toEqual([`${LIB} unknown`, "HELD_BACK"]);
  await box.trustRemotes();
  expect(await standing()).toEqual([`${LIB} unknown`, "LOCK_OUTDATED"]);
  await box.open(PREPARING);
  expect(await standing()).toEqual([`${LIB} current`]);
  box.lib.commit({ "README.md": "" });
  expect(await standing()).toEqual([`${LIB} outdated`]);
  rmSync(box.lib.path, { recursive: true });
  expect(await standing()).toEqual([`${LIB} unreachable`, "FETCH_FAILED"]);
});

test("a catalog that cannot be read is an error, and not a lack of remotes", async () => {
  const box = remoteBox("personal");
  writeTree(box.home, { ".air/air.json": "{ broken" });
  expect(await outdatedPackages(box.options)).toMatchObject({ packages: [], diagnostics: [{ severity: "error" }] });
});
