import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { splitWords } from "../../../src/authoring/shell-words.js";
import { commandsBelow, nameOf } from "../../../src/cli/command-tree.js";
import { examplesOf } from "../../../src/cli/examples.js";
import { createProgram } from "../../../src/cli/program.js";
import { CHECKOUT } from "../../support/sandbox.js";

beforeAll(() => vi.stubGlobal("PACKAGE_VERSION", "0"));
afterAll(() => vi.unstubAllGlobals());

const leaves = (program = createProgram()) => commandsBelow(program).filter(({ commands }) => commands.length === 0);

function helpOf(command) {
  let text = "";
  const writeOut = (part) => {
    text += part;
  };
  command.configureOutput({ writeOut, getOutHelpWidth: () => 80 }).outputHelp();
  return text;
}

test("every command's help ends with examples, and fits 80 columns", () => {
  for (const command of [createProgram(), ...commandsBelow(createProgram())]) {
    const [name, help] = [nameOf(command), helpOf(command)];
    expect.soft(help, `add "${name}" to src/cli/examples.ts`).toMatch(/\nExamples?:(\n {2}kitbag.*)+\n$/);
    expect.soft(help.split("\n").filter((line) => line.length > 80)).toEqual([]);
  }
});

test("kitbag's own help gives each command one line, under its group", () => {
  const help = helpOf(createProgram());
  expect(help).toMatch(/\nUse:\n {2}list .*\nBring in:.*\nDeliver:.*\nWrite:.*\nInspect:.*\nGates:/s);
  expect(help).not.toMatch(/^ {3}/m);
});

test("every example parses, and runs the command that shows it", async () => {
  const program = createProgram();
  const parse = (line) => program.parseAsync(splitWords(line).slice(1), { from: "user" });
  for (const command of leaves(program)) {
    const [action, examples] = [vi.fn(), examplesOf(nameOf(command))];
    command.action(action);
    for (const line of examples) await parse(line);
    expect(action, nameOf(command)).toHaveBeenCalledTimes(examples.length);
  }
  await expect(parse("kitbag list --ful")).rejects.toMatchObject({ code: "commander.unknownOption" });
});

test("docs/commands.md has a row for every command, with each of its flags and no other", () => {
  const page = readFileSync(join(CHECKOUT, "docs/commands.md"), "utf8");
  const usages = page.split("\n").flatMap((row) => /^\| (`.*?`) \|/.exec(row)?.[1].match(/(?<=^`|, `)[^`]+/g) ?? []);
  const common = ["--json", "--trust", "--yes"];
  for (const command of leaves()) {
    const name = nameOf(command);
    const own = usages.filter((usage) => `${usage} `.startsWith(`${name} `));
    const documented = own.flatMap((usage) => usage.match(/--[a-z][a-z-]*/g) ?? []);
    const flags = command.options.filter(({ hidden }) => !hidden).map(({ long }) => long);
    const particular = (all) => [...new Set(all)].filter((flag) => !common.includes(flag)).sort();
    expect.soft(own, name).not.toEqual([]);
    expect.soft(particular(documented), name).toEqual(particular(flags));
  }
});
