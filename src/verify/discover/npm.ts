import { basename } from "node:path";
import { errorDiagnostic, warning } from "../../base/diagnostics.js";
import { parseJsonc } from "../../base/jsonc.js";
import { textAt } from "../../base/records.js";
import { shellCommands } from "../../permits/shell-commands.js";
import type { CheckKind } from "../types.js";
import type { Ecosystem, Survey } from "./ecosystem.js";

const LOCKS = {
  pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};

/** Of each list of scripts, the first that exists and ends by itself is taken. */
const SCRIPTS: { id: string; kind: CheckKind; names: string[] }[] = [
  { id: "lint", kind: "lint", names: ["lint"] },
  { id: "typecheck", kind: "typecheck", names: ["typecheck", "type-check", "check-types"] },
  { id: "test", kind: "unit", names: ["test", "test:ci", "test:run", "test:unit"] },
  { id: "build", kind: "build", names: ["build"] },
];

/** To others, such as jest and npm, `-w` means workers or a workspace. */
const WATCHES_WITH_W = ["tsc", "vue-tsc", "mocha", "vitest", "ava", "rollup", "webpack", "babel"];

function managerOf(data: unknown, { has, inherits }: Survey): string {
  const named = textAt(data, "packageManager")?.split("@")[0];
  const locks = Object.entries(LOCKS);
  const found =
    locks.find(([manager]) => manager === named) ??
    locks.find(([, files]) => has(...files)) ??
    locks.find(([, files]) => inherits(...files));
  return found?.[0] ?? "npm";
}

function watches(words: string[]): boolean {
  const line = ` ${words.map((word) => (word.includes(".bin/") ? basename(word) : word)).join(" ")} `;
  if (/ (--no-watch|--watch(All)?[= ]false) /.test(line)) return false;
  return (
    / (--watch(All)?(=true)?|[\w:-]+:watch|nodemon|vitest (watch|dev)|ng test|(run|yarn|pnpm) watch) /.test(line) ||
    (line.includes(" -w ") && WATCHES_WITH_W.some((program) => line.includes(` ${program} `)))
  );
}

/** Such as the one that `npm init` writes. It checks nothing, whatever its exit code. */
function isPlaceholder(script: string): boolean {
  return shellCommands(script).every(([program = ""]) => ["echo", "exit", "true", ":"].includes(program));
}

export const npm: Ecosystem = {
  manifest: "package.json",
  find(survey) {
    const { text, path, diagnostics } = survey;
    const data = parseJsonc(text, path);
    const manager = managerOf(data, survey);
    const scriptOf = (name: string): string => textAt(data, "scripts", name) ?? "";
    return SCRIPTS.map(({ id, kind, names }) => {
      const real = names.filter((name) => !isPlaceholder(scriptOf(name)));
      const name = real.find((one) => !shellCommands(scriptOf(one)).some(watches));
      if (!name && real[0]) {
        const message = `The script "${real[0]}" is no check, since it watches files and never ends`;
        const hint = "Take the watching out of it, or name your checks in .kitbag/verify.toml.";
        diagnostics.push((kind === "unit" ? errorDiagnostic : warning)("NPM_SCRIPT_WATCHES", message, { path, hint }));
      }
      // Some test runners watch by default, except under CI.
      const prefix = kind === "unit" ? "CI=true " : "";
      return name !== undefined && { id, kind, command: `${prefix}${manager} run ${name}` };
    });
  },
};
