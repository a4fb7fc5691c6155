import {
  ALWAYS_HEAVY,
  CONTAINER_SWITCH,
  CONTAINERS,
  HEAVY_OPTIONS,
  LAUNCHERS,
  LEAD_INS,
  MARKERS,
  SUBCOMMANDS,
  TASK,
  VALUE_OPTIONS,
  WITH_OPERAND,
  WRAPPERS,
} from "./heavy-tools.js";
import { shellCommands } from "./shell-commands.js";

const MOST_WRAPPERS = 16;
const SHELL = /^(?:ba|da|z|k|a)?sh$/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const ONLY_ASKS = /^(?:-h|--help|--version)$/;
/** A file with a script's ending, or one reached by a relative path, unlike `test` and `/usr/bin/test`. */
const SCRIPT = /\.(?:sh|bash|py|rb|[cm]?[jt]s)$|^[^/].*\//;

/** Without its folder, its pinned version and its ending: `./node_modules/.bin/tsc`, `hyperframes@1.2`, `npm.cmd`. */
function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  return name.replace(/@.*|\.(?:exe|cmd|bat|[cm]?js)$/, "").replace(/^python[\d.]+$/, "python");
}

/** From the first word that is neither an option nor an option's value. */
function afterOptions(args: string[], takesValue: (option: string) => boolean): string[] {
  let at = 0;
  for (let word = args[0]; word !== undefined; word = args[at]) {
    if (takesValue(word)) at += 2;
    else if (/^[-+]/.test(word)) at += 1;
    else break;
  }
  return args.slice(at);
}

/** From the subcommand on. pnpm's `-w` takes no value, and npm's does. */
function operands(program: string, args: string[]): string[] {
  return afterOptions(args, (word) => VALUE_OPTIONS.has(word) || (word === "-w" && program === "npm"));
}

/** The words that may each name a task. The package in `--filter test-utils` is none. */
function targets(args: string[]): string[] {
  const words = args.filter((_, at) => !/^--(?:filter|scope|projects?)$/.test(args[at - 1] ?? ""));
  return words.map((word) => word.replace(/^--targets?=/, ""));
}

function buildsOrTests(path: string, args: string[]): boolean {
  const program = programName(path);
  if (args.some((word) => ONLY_ASKS.test(word))) return false;
  if (SCRIPT.test(path) && TASK.test(program)) return true;
  if (ALWAYS_HEAVY.has(program)) return true;
  if (args.some((word) => word === HEAVY_OPTIONS.get(program))) return true;
  let rest = operands(program, args);
  if (program === "python") return args.includes("-m") && rest[0] === "build";
  for (let skipped = 0; skipped < 3 && LEAD_INS.has(rest[0] ?? ""); skipped++) rest = operands(program, rest.slice(1));
  if (program === "node") return args.includes("--run") && buildsOrTests("npm", rest);
  return SUBCOMMANDS.some(
    ({ programs, heavy, anywhere }) =>
      programs.includes(program) &&
      (anywhere ? targets(args) : rest.slice(0, 1)).some((word) => !word.startsWith("-") && heavy.test(word)),
  );
}

function inContainer(program: string, args: string[]): string[][] {
  const words = operands(program, args);
  const [verb = "", ...rest] = /^(?:compose|container)$/.test(words[0] ?? "")
    ? operands(program, words.slice(1))
    : words;
  if (!/^(?:run|exec)$/.test(verb)) return [];
  return [afterOptions(rest, (word) => word.startsWith("-") && !CONTAINER_SWITCH.test(word)).slice(1)];
}

/** The commands that this one runs in its turn. */
function innerCommands(program: string, args: string[]): string[][] {
  if (program === "eval") return shellCommands(args.join(" "));
  if (program === "command" && /^-[vV]$/.test(args[0] ?? "")) return [];
  if (SHELL.test(program)) {
    const rest = afterOptions(args, (word) => /^[-+][a-z]*o$/.test(word));
    const hasLine = args.slice(0, args.length - rest.length).some((word) => /^-[a-z]*c[a-z]*$/.test(word));
    return hasLine ? shellCommands(rest[0] ?? "") : [rest];
  }
  if (program === "npx" && /^(?:-c|--call)$/.test(args[0] ?? "")) return shellCommands(args[1] ?? "");
  if (program === "concurrently") return args.flatMap((word) => shellCommands(word.replace(/^npm:/, "npm run ")));
  if (program === "direnv" && args[0] === "exec") return [args.slice(2)];
  if (program === "uv" && args[0] === "tool") return [[program, ...args.slice(1)]];
  if (CONTAINERS.has(program)) return inContainer(program, args);
  const marker = args.findIndex((word) => MARKERS.get(program)?.includes(word));
  if (marker !== -1) return [args.slice(marker + 1)];
  const valueOptions = WRAPPERS.get(program);
  if (valueOptions)
    return [afterOptions(args, (word) => valueOptions.includes(word)).slice(WITH_OPERAND.has(program) ? 1 : 0)];
  const verbs = LAUNCHERS.get(program) ?? [];
  const rest = operands(program, args);
  if (verbs.includes(rest[0] ?? "")) return [operands(program, rest.slice(1))];
  return verbs.includes("") ? [rest] : [];
}

/** Whether `text` starts with the pattern's words, where `*` stands for any text. */
function fits(pattern: string, text: string): boolean {
  const [first = "", ...others] = `${pattern.trim().split(/\s+/).join(" ")} `.split("*");
  const line = `${text} `;
  let at = first.length;
  return (
    line.startsWith(first) &&
    others.every((piece) => {
      const found = line.indexOf(piece, at);
      at = found + piece.length;
      return found !== -1;
    })
  );
}

/** Whether any command in a shell line is a build, a test suite or a render, or fits one of the operator's patterns. */
export function isHeavy(line: string, patterns: readonly string[] = []): boolean {
  const weighs = (words: string[], depth: number): boolean => {
    const start = words.findIndex((word) => !ASSIGNMENT.test(word));
    const [first, args] = [words[start], words.slice(start + 1)];
    if (first === undefined || depth > MOST_WRAPPERS) return false;
    const program = programName(first);
    const spellings = [first, program].map((name) => [name, ...args].join(" "));
    return (
      buildsOrTests(first, args) ||
      patterns.some((pattern) => spellings.some((text) => fits(pattern, text))) ||
      innerCommands(program, args).some((inner) => weighs(inner, depth + 1))
    );
  };
  return shellCommands(line).some((words) => weighs(words, 0));
}
