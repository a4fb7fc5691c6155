import { lstatSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stow } from "../../../src/install/stow/stow.js";
import { unstow } from "../../../src/install/stow/unstow.js";
import { costlyRuns } from "../../support/depth.js";
import { accept, sandbox } from "../../support/sandbox.js";
import { AGENTS, CLAUDE, OWN, snapshot, winners } from "../../support/stow.js";
import { link, skill, writeTree } from "../../support/tree.js";

const FOLDERS = [AGENTS, AGENTS, CLAUDE, CLAUDE, ".codex/skills", ".zirv/skills", OWN, "dotfiles"];
const name = fc.constantFrom("a", "b", "c", "d");
const place = fc
  .tuple(fc.constantFrom(...FOLDERS), fc.constantFrom("", "", "", "group", "a", "skills"), name)
  .map((parts) => join(...parts));
const item = fc.record({
  kind: fc.constantFrom("bundle", "bundle", "bundle", "file", "broken", "link", "link", "group link", "inner link"),
  path: place,
  target: fc.nat(),
  body: fc.constantFrom("One.", "Two."),
  mode: fc.constantFrom(0o644, 0o600, 0o755),
  absolute: fc.boolean(),
});

/** Links lead to what was written before them. An item whose place is in use is left out. */
function write(home, items) {
  const written = ["dotfiles/nothing"];
  for (const { kind, path, target, body, mode, absolute } of items) {
    const text = { content: skill(path.at(-1), { body }), mode };
    const to = written[target % written.length];
    const linkTo = (from, end) => ({ [from]: link(absolute ? join(home, end) : relative(dirname(from), end) || ".") });
    const files = {
      bundle: { [`${path}/SKILL.md`]: text, [`${path}/empty/`]: "" },
      file: { [`${path}.md`]: text },
      broken: { [`${path}/SKILL.md`]: "---\nname: [\n---" },
      link: linkTo(path, to),
      "group link": linkTo(path, dirname(to)),
      "inner link": { [`${path}/SKILL.md`]: text, ...linkTo(`${path}/see`, `${to}/SKILL.md`) },
    }[kind];
    const stats = (file) => lstatSync(join(home, file), { throwIfNoEntry: false });
    if (stats(dirname(path))?.isSymbolicLink() || stats(path)) continue;
    writeTree(home, files);
    if (kind !== "file") written.push(path);
  }
}

test("in any layout, stowing in two steps keeps every winner, and undoing in two restores every byte", async () => {
  const { home, options } = sandbox();
  let stowedSome = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(item, { minLength: 3, maxLength: 10 }), name, name, async (items, first, back) => {
      rmSync(home, { recursive: true });
      mkdirSync(home);
      write(home, items);
      const [files, before] = [snapshot(home), await winners(options)];
      const orNothing = (code) => (error) => expect(error.code).toBe(code);

      await stow({ ...options, ids: [first], confirm: accept }).catch(orNothing("SKILL_NOT_FOUND"));
      expect(await winners(options)).toEqual(before);
      stowedSome += Math.sign((await stow({ ...options, confirm: accept })).ids.length);
      expect(await winners(options)).toEqual(before);
      await unstow({ ...options, ids: [back] }).catch(orNothing("NOT_STOWED"));
      expect(await winners(options)).toEqual(before);
      expect((await unstow(options)).diagnostics).toEqual([]);
      expect(snapshot(home)).toEqual(files);
    }),
    costlyRuns(100),
  );
  expect(stowedSome).toBeGreaterThan(costlyRuns(100).numRuns * 0.4);
});
