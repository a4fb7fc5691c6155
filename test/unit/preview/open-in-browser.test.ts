import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openInBrowser } from "../../../src/preview/open-in-browser.js";
import { executable, tempTree } from "../../support/tree.js";

const OPENER = process.platform === "darwin" ? "open" : "xdg-open";

test("the address reaches the opener as one word", async () => {
  const PATH = tempTree({ [OPENER]: executable('#!/bin/sh\nprintf "%s\\n" "$@" > got\n') });
  expect(await openInBrowser("file:///a b&$(c).html", { PATH })).toEqual([]);
  await expect.poll(() => readFileSync(join(PATH, "got"), "utf8")).toBe("file:///a b&$(c).html\n");
});

test.each([
  [{}, "is not on PATH"],
  [{ [OPENER]: executable("#!/bin/sh\nexit 3\n") }, "ended with 3"],
  [{ [OPENER]: executable("#!/no/such/shell\n") }, "ENOENT"],
])("an opener that does not work is a warning: %#", async (files, why) => {
  expect(await openInBrowser("file:///a.html", { PATH: tempTree(files) })).toMatchObject([
    { code: "BROWSER_NOT_OPENED", severity: "warning", message: expect.stringContaining(why) },
  ]);
});
