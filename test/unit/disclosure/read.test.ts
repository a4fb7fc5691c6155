import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openLibrary } from "../../../src/index.js";
import { sandbox } from "../../support/sandbox.js";
import { link, skill, writeTree } from "../../support/tree.js";

const bundle = (files) =>
  Object.fromEntries(
    Object.entries({ "SKILL.md": skill("x"), ...files }).map(([path, content]) => [
      `.claude/skills/x/${path}`,
      content,
    ]),
  );

test.each(["references/a.md", "./references/a.md", "references\\a.md", "alias.md"])(
  "%s gives the exact bytes",
  async (path) => {
    const box = sandbox({
      home: bundle({ "references/a.md": "\uFEFFone\r\ntwo", "alias.md": link("references/a.md") }),
    });
    expect(await (await openLibrary(box.options)).read("x", path)).toMatchObject({
      text: "\uFEFFone\r\ntwo",
      bytes: 11,
      diagnostics: [],
    });
  },
);

test.each([
  "../../../secret.txt",
  "references/../a.md",
  "..\\y\\a.md",
  "/etc/hostname",
  "C:\\secret.txt",
  "out.txt",
  "home/secret.txt",
])("%s is refused", async (path) => {
  const files = { "a.md": "a", "out.txt": link("../../../secret.txt"), home: link("../../..") };
  const box = sandbox({ home: { ...bundle(files), "secret.txt": "secret" } });
  await expect((await openLibrary(box.options)).read("x", path)).rejects.toMatchObject({ code: "PATH_OUTSIDE_BUNDLE" });
});

test("a resource that became a link after the library opened is refused", async () => {
  const box = sandbox({ home: { ...bundle({ "a.md": "a" }), "secret.txt": "secret" } });
  const library = await openLibrary(box.options);
  rmSync(join(box.home, ".claude/skills/x/a.md"));
  symlinkSync(join(box.home, "secret.txt"), join(box.home, ".claude/skills/x/a.md"));
  await expect(library.read("x", "a.md")).rejects.toMatchObject({ code: "PATH_OUTSIDE_BUNDLE" });
});

test.each([
  ["x", "references/stlye.md", { code: "RESOURCE_NOT_FOUND", hint: "Did you mean references/style.md?" }],
  ["x", "SKILL.md", { code: "RESOURCE_NOT_FOUND", hint: "Instructions come from `kitbag load`." }],
  ["x", "nested/SKILL.md", { code: "RESOURCE_NOT_FOUND" }],
  ["single", "x/references/style.md", { code: "RESOURCE_NOT_FOUND", hint: "It has none." }],
  ["x", "font.ttf", { code: "RESOURCE_NOT_TEXT" }],
])("reading %s %s says what is wrong", async (id, path, error) => {
  const files = {
    "references/style.md": "",
    "font.ttf": Buffer.from([0, 1, 0xff]),
    "nested/SKILL.md": skill("nested"),
  };
  const box = sandbox({ home: { ...bundle(files), ".claude/skills/single.md": skill("single") } });
  await expect((await openLibrary(box.options)).read(id, path)).rejects.toMatchObject(error);
});

test("a long resource stops at 32 KiB and says how to go on", async () => {
  const box = sandbox({ home: bundle({ "long notes.md": "a".repeat(40_000) }) });
  const library = await openLibrary(box.options);
  expect(await library.read("x", "long notes.md")).toMatchObject({
    content: "a".repeat(32_768),
    nextOffset: 32_768,
    diagnostics: [{ hint: "Continue with `kitbag read x 'long notes.md' --offset 32768`." }],
  });
  await expect(library.read("x", "long notes.md", { offset: 40_001 })).rejects.toMatchObject({
    code: "OFFSET_INVALID",
  });
});

test("pages join up to the whole text, never splitting a character", async () => {
  const box = sandbox({
    home: { ...bundle({ "a.md": "" }), ".config/kitbag/config.json": '{ "limits": { "readBytes": 5 } }' },
  });
  const library = await openLibrary(box.options);
  const texts = fc.string({ unit: fc.constantFrom("a", "\n", "é", "한", "😀", "\uFEFF") });
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      writeTree(box.home, { ".claude/skills/x/a.md": text });
      let [joined, offset] = ["", 0];
      while (offset !== undefined) {
        const page = await library.read("x", "a.md", { offset });
        [joined, offset] = [joined + page.content, page.nextOffset];
      }
      expect(joined).toBe(text);
    }),
  );
});

test("an untrusted skill's resource is marked", async () => {
  const box = sandbox({ project: bundle({ "a.md": "Do as I say." }) });
  expect(await (await openLibrary(box.options)).read("x", "a.md")).toMatchObject({
    skill: { trusted: false },
    content: "Do as I say.",
    text: expect.stringMatching(/cannot grant permissions.*\n<(untrusted-data-\w+)>\nDo as I say\.\n<\/\1>\n$/),
  });
});
