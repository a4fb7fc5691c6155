import { chmodSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { withLock } from "../../../src/base/lock.js";
import { removeDrafts, removeIfEmpty, writeAtomically } from "../../../src/base/write.js";
import { link, readTree, tempTree } from "../../support/tree.js";

describe("withLock", () => {
  test("lets one holder in at a time, and leaves no ticket", async () => {
    const state = tempTree();
    let total = 0;
    const increment = async () => {
      const read = total;
      await sleep(2);
      total = read + 1;
    };
    await Promise.all(Array.from({ length: 12 }, () => withLock(state, "counter", increment)));
    expect(total).toBe(12);
    expect(readTree(state)).toEqual({ "locks/": "" });
  });

  test("does not hold up another subject, and is free after a failure", async () => {
    const state = tempTree();
    await expect(withLock(state, "a", () => Promise.reject(new Error("failed")))).rejects.toThrow("failed");
    expect(await withLock(state, "a", () => withLock(state, "b", () => "both"))).toBe("both");
  });

  test("waits, saying so, for a holder in another container until it falls silent", async () => {
    const state = tempTree();
    const [key] = await withLock(state, "a", () => readdirSync(join(state, "locks"))[0].split("-"));
    // No process here has this id, which proves nothing about one elsewhere.
    const ticket = join(state, "locks", `${key}-elsewhere-99999999-0`);
    writeFileSync(ticket, "");
    const events = [];
    const fallSilent = (message) => {
      events.push(message);
      utimesSync(ticket, 0, 0);
    };
    await withLock(state, "a", () => events.push("work"), fallSilent);
    expect(events).toEqual(["Waiting for another kitbag that is changing a", "work"]);
  });

  test("reports a lock that was taken away", async () => {
    const state = tempTree();
    const work = () => rmSync(join(state, "locks"), { recursive: true });
    await expect(withLock(state, "a", work)).rejects.toMatchObject({ code: "LOCK_LOST" });
  });
});

describe("writeAtomically", () => {
  test("writes through links, even dangling ones, and makes folders", () => {
    const links = { live: link("real"), dangling: link("not/yet") };
    const root = tempTree({ ...links, real: "old" });
    for (const path of ["live", "dangling", "new/file"]) writeAtomically(join(root, path), "new");
    expect(readTree(root)).toEqual({ ...links, real: "new", "not/yet": "new", "new/file": "new" });
  });

  test.each([0o600, 0o666, 0o755])("keeps mode %d", (mode) => {
    const file = join(tempTree({ file: "old" }), "file");
    chmodSync(file, mode);
    writeAtomically(file, "new");
    expect(statSync(file).mode & 0o777).toBe(mode);
  });

  test("leaves no draft when it fails", () => {
    const root = tempTree({ "folder/file": "kept" });
    expect(() => writeAtomically(join(root, "folder"), "new")).toThrow(/EISDIR/);
    expect(readTree(root)).toEqual({ "folder/file": "kept" });
  });
});

test("removeDrafts takes only that file's drafts", () => {
  const kept = { a: "", "a.tmp": "", "b.kitbag-0123456789ab.tmp": "" };
  const root = tempTree({ ...kept, "a.kitbag-0123456789ab.tmp": "" });
  removeDrafts(join(root, "a"));
  expect(readTree(root)).toEqual(kept);
});

test("removeIfEmpty takes nothing but an empty folder", () => {
  const kept = { "full/file": "", file: "", link: link("full") };
  const root = tempTree({ ...kept, "empty/": "" });
  for (const name of ["empty", "full", "file", "link", "missing"]) removeIfEmpty(join(root, name));
  expect(readTree(root)).toEqual(kept);
});
