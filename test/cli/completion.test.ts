import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findOnPath } from "../../src/base/environment.js";
import { SCRIPTS } from "../../src/cli/completion/scripts.js";
import { sandbox } from "../support/sandbox.js";
import { kitbagLine, runOnTerminal, typing } from "../support/terminal.js";
import { skill } from "../support/tree.js";

const ODD_ID = "odd $(touch ran) 'x' a:b*";

const SHELLS = {
  bash: { flags: "--norc --noprofile -i", setUp: "source ../script" },
  zsh: { flags: "-f -i", setUp: "autoload compinit; compinit -u -D; source ../script" },
  fish: { flags: `--no-config -i -C 'function fish_prompt; echo "$PS1"; end'`, setUp: "source ../script" },
};

/** What is typed after `kitbag`, and the arguments that the shell then passes. */
const LINES = [
  ["workf\trev\t", ["workflow", "review"]],
  ["load --host=cod\tod\t", ["load", "--host=codex", ODD_ID]],
  ["show @repo/od\t", ["show", `@repo/${ODD_ID}`]],
  ["eval tas\t", ["eval", "tasks.tsv"]],
];

for (const [name, { flags, setUp }] of Object.entries(SHELLS)) {
  const shell = findOnPath(name, process.env);
  test.skipIf(!shell && name !== "bash" && !process.env.CI)(`${name} completes, and an id stays text`, async () => {
    expect(shell, `${name} is not installed`).toBeDefined();
    const box = sandbox({ project: { [`.kitbag/skills/${ODD_ID}/SKILL.md`]: skill("odd"), "tasks.tsv": "" } });
    const log = join(box.root, "log");
    const recorder = `#!/bin/sh
[ "$1" = __complete ] && exec ${kitbagLine([])} "$@"
printf '%s|' "$@" >> ${log}; echo >> ${log}`;
    writeFileSync(join(box.bin, "kitbag"), recorder, { mode: 0o755 });
    writeFileSync(join(box.root, "script"), SCRIPTS[name]);
    const keys = [setUp, ...LINES.map(([line]) => `kitbag ${line}`), "exit"].map((line) => `${line}\r`).join("");
    const started = typing([["ready>", keys]]);
    const env = { fish_features: "no-query-term" };
    const { stdout } = await runOnTerminal(box, `PS1='ready> ' ${shell} ${flags}`, { env, started });
    expect(readFileSync(log, "utf8"), stdout).toBe(LINES.map(([, args]) => `${args.join("|")}|\n`).join(""));
    expect(existsSync(join(box.project, "ran"))).toBe(false);
  });
}
