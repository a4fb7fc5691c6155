import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { HOSTS } from "../../../src/hosts/hosts.js";
import { compareVersions, HOST_VERSIONS, versionIn } from "../../../src/hosts/versions.js";

test("each host has an entry, and the tested versions are the pinned ones", () => {
  const { dependencies } = JSON.parse(
    readFileSync(new URL("../../hosts/pinned/package.json", import.meta.url), "utf8"),
  );
  const tested = Object.values(HOST_VERSIONS).filter((host) => host.tested);
  expect(Object.fromEntries(tested.map((host) => [host.package, host.tested]))).toEqual(dependencies);
  expect(Object.keys(HOST_VERSIONS)).toEqual(HOSTS.map(({ id }) => id));
});

test.each([
  ["2.1.358 (Claude Code)\n", "2.1.358"],
  ["codex-cli 0.177.3\n", "0.177.3"],
  ["v1.10.0-beta.2\r\n", "1.10.0"],
  ["Usage: agent [options]", undefined],
])("the version in %j is %s", (output, version) => {
  expect(versionIn(output)).toBe(version);
});

test("versions compare by number, part by part", () => {
  expect(["1.10.0", "1.9.12", "0.74.2", "1.10.1"].sort(compareVersions)).toEqual([
    "0.74.2",
    "1.9.12",
    "1.10.0",
    "1.10.1",
  ]);
  expect(compareVersions("22.19", "22.19.0")).toBe(0);
});
