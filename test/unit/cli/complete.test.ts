import { expect, test, vi } from "vitest";
import { commandsBelow, nameOf } from "../../../src/cli/command-tree.js";
import { complete } from "../../../src/cli/completion/complete.js";
import { SOURCES } from "../../../src/cli/completion/values.js";
import { createProgram } from "../../../src/cli/program.js";
import { addPackage } from "../../../src/install/add.js";
import { accept, sandbox } from "../../support/sandbox.js";
import { skill } from "../../support/tree.js";

vi.stubGlobal("PACKAGE_VERSION", "0");
const program = createProgram();
vi.unstubAllGlobals();

async function offered({ options }, line) {
  const [kind, ...lines] = await complete(program, line.split(" "), options);
  return kind === "files" ? kind : lines.map((answer) => answer.split("\t")[0]).join(" ");
}

test("it offers what the declarations and the library hold", async () => {
  const home = {
    ".claude/skills/mine/SKILL.md": skill("mine"),
    ".claude/skills/mine/--trust": "",
    ".claude/skills/mine/a.md": "",
  };
  const box = sandbox({ home });
  const { url } = box.repository("kit", { "theirs/SKILL.md": skill("theirs") });
  await addPackage(url, { ...box.options, prepare: false, confirm: accept });
  const expected = {
    st: "stow status",
    "help workflow re": "resume review",
    "air ": "resolve prepare update",
    "list --": "--json --trust --full --config --built-in-only --help",
    "audit --fail-on ": "high medium low none",
    "completion ": "bash zsh fish",
    "prepare claude co": "codex copilot",
    "prepare --skill a co": "",
    "match --phase=te": "--phase=test",
    "load ": "kitbag-guide mine theirs",
    "load --host pi m": "mine",
    "load mine ": "",
    "eject ": "kitbag-guide",
    "stow mine --keep ": "mine",
    "read mine ": "a.md",
    "read nothing ": "",
    "remove ": "kit",
    "alias ": "@kit/theirs",
    "list --config ": "files",
    "run claude -- --c": "files",
    "nothing ": "",
  };
  for (const [line, words] of Object.entries(expected)) expect.soft(await offered(box, line), line).toBe(words);
});

test("damaged settings cost only the ids", async () => {
  const box = sandbox({ home: { ".config/kitbag/config.json": "{" } });
  expect([await offered(box, "load "), await offered(box, "loa")]).toEqual(["", "load"]);
});

test("each source of values is for an argument or flag that is declared", () => {
  const slots = commandsBelow(program).flatMap((command) =>
    [...command.registeredArguments.map((one) => one.name()), ...command.options.map(({ long }) => long)].map(
      (slot) => `${nameOf(command)} ${slot}`,
    ),
  );
  expect(Object.keys(SOURCES).filter((key) => key.includes(" ") && !slots.includes(key))).toEqual([]);
});
