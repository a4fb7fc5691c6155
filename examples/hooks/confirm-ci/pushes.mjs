import { simpleCommands } from "./shell.mjs";

const KEYWORDS = new Set(["if", "then", "elif", "else", "while", "until", "do", "!", "{"]);
const SHELLS = new Set(["sh", "bash", "dash", "zsh"]);

/** Programs that start another, each with those of its options that take the next word. */
const WRAPPERS = new Map([
  ["env", ["-u", "-C", "--unset", "--chdir"]],
  ["sudo", ["-u", "-g"]],
  ["timeout", ["-k", "-s"]],
  ["nice", ["-n"]],
  ["xargs", ["-n", "-I", "-P", "-L"]],
  ["time", []],
  ["command", []],
  ["exec", []],
  ["nohup", []],
]);
const GIT_OPTIONS_WITH_VALUE = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"];
const PUSH_OPTIONS_WITH_VALUE = ["--push-option", "--repo", "--receive-pack", "--exec", "--recurse-submodules"];

/** Splits the leading options, less their values, from the words after them. */
function splitOptions(words, withValue) {
  const options = [];
  let at = 0;
  for (; words[at]?.startsWith("-"); at += withValue.includes(words[at]) ? 2 : 1) options.push(words[at]);
  return [options, words.slice(at)];
}

/** git takes any unambiguous start of a long option. */
const abbreviates = (word, option, shortest) => word.startsWith(shortest) && option.startsWith(word);

function isRealPush(args) {
  let dryRun = false;
  for (let at = 0; at < args.length && args[at] !== "--"; at++) {
    const word = args[at];
    // In a cluster, whatever follows o is its value: -on is no dry run.
    const [, letters = "", value] = /^-(?!-)([^o]*)(?:o(.*))?$/s.exec(word) ?? [];
    if (word === "--help" || letters.includes("h")) return false;
    if (letters.includes("n") || abbreviates(word, "--dry-run", "--dr")) dryRun = true;
    if (abbreviates(word, "--no-dry-run", "--no-dr")) dryRun = false;
    if (value === "" || PUSH_OPTIONS_WITH_VALUE.includes(word)) at++;
  }
  return !dryRun;
}

function commandPushes([first, ...args]) {
  if (first === undefined) return false;
  if (KEYWORDS.has(first) || /^\w+=/.test(first)) return commandPushes(args);
  const program = first.replace(/^.*[/\\]|\.exe$/g, "");
  if (program === "git") {
    const [options, [subcommand, ...rest]] = splitOptions(args, GIT_OPTIONS_WITH_VALUE);
    const onlyPrints = options.some((option) => /^(-h|--help|-v|--version)$/.test(option));
    return subcommand === "push" && !onlyPrints && isRealPush(rest);
  }
  if (program === "eval") return pushes(args.join(" "));
  if (SHELLS.has(program)) {
    const script = args.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word)) + 1;
    return script > 0 && pushes(args[script] ?? "");
  }
  if (!WRAPPERS.has(program)) return false;
  const [options, rest] = splitOptions(args, WRAPPERS.get(program));
  if (program === "command" && options.some((option) => /v/i.test(option))) return false;
  return commandPushes(program === "timeout" ? rest.slice(1) : rest);
}

/** Whether shell text holds a git push that is no dry run. Aliases, variables and script files are not looked into. */
export function pushes(script) {
  return simpleCommands(script).some(commandPushes);
}
