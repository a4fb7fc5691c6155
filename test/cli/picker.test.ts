import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findOnPath } from "../../src/base/environment.js";
import { sandbox } from "../support/sandbox.js";
import { kitbagLine, runOnTerminal, typing } from "../support/terminal.js";
import { readTree, skill, writeTree } from "../support/tree.js";

const [DOWN, END, CTRL_A, CTRL_C, CTRL_U, ESCAPE] = ["\x1b[B", "\x1b[F", "\x01", "\x03", "\x15", "\x1b"];
const STTY = findOnPath("stty", process.env);
const SLEEP = findOnPath("sleep", process.env);
const SKILLS = Object.fromEntries(
  Array.from({ length: 30 }, (_, n) => [`s${n + 10}/SKILL.md`, skill(`s${n + 10}`)]).concat([
    ["odd/SKILL.md", skill("odd", { description: `"Wipes\\e[2J the screen ${"宽".repeat(40)}"` })],
  ]),
);

/** On a terminal of 40 columns and 8 rows, whose settings are printed before and after. */
async function add(args, steps) {
  const box = sandbox();
  const command = kitbagLine(["add", box.repository("kit", SKILLS).url, ...args]);
  const line = `${STTY} cols 40 rows 8; ${STTY} -g; ${command}; status=$?; ${STTY} -g; exit $status`;
  const { status, stdout } = await runOnTerminal(box, line, { started: typing(steps) });
  const settings = () => JSON.parse(readFileSync(join(box.project, "kitbag.json"), "utf8"));
  return { box, status, stdout, settings };
}

test("skills and hosts are chosen by keyboard, shown for a yes, and stored as the flags store them", async () => {
  const { status, stdout, settings } = await add(
    [],
    [
      ["1/31", `${END} `],
      ["31/31", `s2${DOWN} ${CTRL_U}wipes${CTRL_A}`],
      ["3 marked", "\r"],
      ["Hosts", `${DOWN} \r`],
      ["Add kit? [y/N]", "y\r"],
      ["without asking?", "\r"],
    ],
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/Hosts {4}codex.*3 skills:.*Add kit\?/s);
  expect(settings()).toMatchObject({ hosts: ["codex"], packages: { kit: { skills: ["odd", "s21", "s39"] } } });
  expect(stdout).toContain("odd  Wipes\\u001b[2J");
  expect(stdout).not.toContain("\x1b[2J");
  // Four rows fit, so the middle of the list was never drawn.
  expect(stdout).not.toContain("s30");
});

test.each([
  ["\r", undefined],
  ["s17\r", ["s17"]],
  ["use for s17\r", ["s17"]],
])("with nothing marked, %j takes %j", async (keys, skills) => {
  const steps = [
    ["1/31", keys],
    ["Add kit? [y/N]", "y\r"],
  ];
  const { status, settings } = await add(["--no-prepare"], steps);
  expect([status, settings().packages.kit.skills]).toEqual([0, skills]);
});

test.each([CTRL_C, ESCAPE])("%j changes nothing, and leaves the terminal as it was", async (key) => {
  const { box, status, stdout } = await add([], [["1/31", ` ${key}`]]);
  const lines = stdout.trim().split(/\r?\n/);
  expect([status, lines.at(-1)]).toEqual([1, lines[0]]);
  expect(stdout).toContain("Nothing was added");
  const files = (folder) => Object.keys(readTree(folder)).filter((path) => !/^\.(git|cache)\/|\/$/.test(path));
  expect([files(box.project), files(box.home)]).toEqual([[], []]);
});

test("a window that shrinks is cleared, and drawn again to fit", async () => {
  const box = sandbox();
  const command = kitbagLine(["add", box.repository("kit", SKILLS).url]);
  const shrink = `(while [ ! -e drawn ]; do ${SLEEP} 0.05; done; ${STTY} cols 30 </dev/tty) &`;
  const started = (child) => {
    typing([["Esc cancels\x1b", CTRL_C]])(child);
    child.stdout.on("data", (text) => text.includes("1/31") && writeTree(box.project, { drawn: "" }));
  };
  const { stdout } = await runOnTerminal(box, `${STTY} cols 80 rows 8; ${shrink} ${command}`, { started });
  expect(stdout.split("\x1b[H\x1b[J")).toEqual([
    expect.stringContaining("Ctrl-A"),
    expect.stringMatching(/1\/31.*\s+Space marks, Esc cancels(?!,)/),
  ]);
});

test.each([[["--yes"]], [["--skill", "s10"]]])("%j asks for no choice", async (flags) => {
  const { stdout } = await add(flags, [["[y/N]", "\r"]]);
  expect(stdout).toContain("Package  kit");
  expect(stdout).not.toContain("type to filter");
});
