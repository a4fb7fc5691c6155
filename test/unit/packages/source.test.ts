import { join } from "node:path";
import { expect, test } from "vitest";
import { withoutCredentials } from "../../../src/base/credentials.js";
import { isGitLocation, isPackageName, isRef } from "../../../src/config/package-rules.js";
import { defaultNames, isSameRepository, parseSource } from "../../../src/packages/source.js";
import { tempTree } from "../../support/tree.js";

const parse = (text, cwd = tempTree()) => parseSource(text, { cwd, home: join(cwd, "home") });
const GITHUB = "https://github.com/acme/kit";

test.each([
  ["acme/kit", GITHUB],
  ["github:acme/kit", GITHUB],
  ["github.com/acme/kit/", GITHUB],
  [" https://github.com/acme/kit?tab=readme#usage\n", GITHUB],
  ["git+https://github.com/acme/kit.git", `${GITHUB}.git`],
  ["https://github.com/acme/kit/tree/main", GITHUB, "main"],
  ["acme/kit/tree/release/2/skills/my%20pdf/", GITHUB, "release/2/skills/my pdf"],
  ["https://github.com/acme/kit/blob/main/skills/pdf/SKILL.md", GITHUB, "main/skills/pdf"],
  ["https://github.com/acme/tree/tree/main", "https://github.com/acme/tree", "main"],
  ["https://git.example/group/sub/kit/-/tree/v1/x", "https://git.example/group/sub/kit", "v1/x"],
  ["git@git.example:acme/kit.git", "git@git.example:acme/kit.git"],
  ["ssh://git@git.example:2222/acme/kit", "ssh://git@git.example:2222/acme/kit"],
  ["file:///srv/kit", "file:///srv/kit"],
])("%j is the remote %s", (typed, url, refAndPath = undefined) => {
  expect(parse(typed)).toEqual({ url, fetchUrl: url, refAndPath });
});

test.each([
  ["acme/kit", "acme/kit", undefined],
  ["./acme/kit/skills/pdf", "acme/kit", "skills/pdf"],
  ["acme/kit/skills/pdf/SKILL.md", "acme/kit", "skills/pdf"],
  ["~/bare.git", "home/bare.git", undefined],
])("%s is the local repository %s", (typed, repository, path) => {
  const cwd = tempTree({
    "acme/kit/.git/": "",
    "acme/kit/skills/pdf/SKILL.md": "",
    "home/bare.git/HEAD": "",
    "home/bare.git/objects/": "",
  });
  expect(parse(typed, cwd)).toEqual({ url: join(cwd, repository), fetchUrl: join(cwd, repository), path });
});

test.each([
  ["", "SOURCE_INVALID"],
  ["https://github.com/acme/kit/tree/main/%2E%2E/x", "SOURCE_INVALID"],
  ["./missing", "SOURCE_NOT_FOUND"],
  ["./plain", "SOURCE_NOT_GIT"],
])("%j is refused as %s", (typed, code) => {
  expect(() => parse(typed, tempTree({ "plain/": "" }))).toThrow(expect.objectContaining({ code }));
});

test.each(["se/cret", "se#cret", "se?cret", "se cret"])(
  "the unencoded password %j is refused, and not shown",
  (word) => {
    const message = '"https://git.example/kit" is not a source that kitbag can fetch';
    expect(() => parse(`https://me:${word}@git.example/kit`)).toThrow(expect.objectContaining({ message }));
  },
);

test.each([
  ["https://token@git.example/kit", "https://git.example/kit"],
  ["from 'HTTP://me:p@ss@git.example/a@b'", "from 'HTTP://git.example/a@b'"],
  ["ssh://git:secret@git.example/kit", "ssh://git@git.example/kit"],
  ["git@git.example:kit", "git@git.example:kit"],
])("%s is shown as %s", (text, shown) => {
  expect(withoutCredentials(text)).toBe(shown);
});

test("no location is an option, a helper program, or another host than it seems", () => {
  const bad = [
    "--upload-pack=x",
    "-u",
    "ext::x",
    "fd::3",
    "ssh://-oX/a",
    "ssh://me@-oX/a",
    "me@-oX:a",
    "x://a",
    "https://one.example?@two.example/kit",
    "https://one.example#@two.example/kit",
    "https://one.example\\@two.example/kit",
    "ssh://me:x%40one.example%2f@two.example/kit",
    "a\nb",
  ];
  expect([...bad, "./-kit", "host:a-b"].filter(isGitLocation)).toEqual(["./-kit", "host:a-b"]);
});

test("no ref is an option, a refspec or a range", () => {
  const bad = ["", "--all", "+main", "a:b", "a..b", "main~1", "main^", "@{u}", "a b", "a*", "/a", "a/", "a\n"];
  expect([...bad, "1.10", "release/2"].filter(isRef)).toEqual(["1.10", "release/2"]);
});

test("no name is a path, a folder of the store's own or a reserved scope", () => {
  const bad = ["", "..", "../x", "a/b", "a\\b", ".commits", "-x", "x.", "12", "Repo", "__proto__", "x".repeat(65)];
  expect([...bad, "a", "my_kit.v2"].filter(isPackageName)).toEqual(["a", "my_kit.v2"]);
});

test.each([
  ["https://github.com/acme/skills.git/", ["skills", "acme-skills"]],
  ["git@git.example:acme/.my%20kit", ["my-kit", "acme-.my-kit"]],
  ["/srv/acme/repo/.git", ["acme-repo"]],
])("%s suggests the names %j", (url, names) => {
  expect(defaultNames(url)).toEqual(names);
});

test.each([
  ["file:///srv/my%20kit/", "/srv/my kit", true],
  [`${GITHUB}.git`, GITHUB, true],
  [`${GITHUB}s`, GITHUB, false],
])("%s and %s are one repository: %s", (a, b, same) => {
  expect(isSameRepository(a, b)).toBe(same);
});

test("a URL of a million slashes is compared like any other", () => {
  const url = `file://${"/".repeat(1_000_000)}kit`;
  expect([isSameRepository(url, `${url}/.git/`), isSameRepository(url, "/other")]).toEqual([true, false]);
});
