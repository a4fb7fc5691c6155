/** What each command's help ends with, as typed after its name. */
const EXAMPLES: Readonly<Record<string, readonly string[]>> = {
  list: ["", "--built-in-only --json"],
  show: ["systematic-debugging", "@builtin/review --json"],
  match: ['"debug a failing test"', '"cut a release" --limit 3 --json'],
  load: ["systematic-debugging", "@builtin/review --host codex"],
  read: ["open-pr references/git-workflow.md"],
  index: ["--host codex"],
  context: ["src/billing/invoice.ts --host codex"],

  init: ["--host claude --host codex"],
  add: [
    "obra/superpowers --host claude --host codex",
    "obra/superpowers --skill systematic-debugging --yes",
    "../team-skills --global",
  ],
  packages: ["", "--outdated", "--prune --dry-run"],
  update: ["superpowers", "--dry-run --diff"],
  alias: ["@acme/review acme-review"],
  remove: ["superpowers"],
  stow: ["--dry-run", "--keep cut-release", "--undo"],
  trust: ["", "--revoke"],
  audit: ["../a-clone", "superpowers", ". --sarif"],

  prepare: ["claude codex", "--check --frozen --trust", "--global claude", "claude --config air.json --root web"],
  clean: ["--dry-run", "codex"],
  mcp: ["--host codex"],
  run: ["claude", 'codex --role worker -- exec "Fix the failing test"'],
  hook: ["claude"],
  resolve: ["--config air.json"],
  "air resolve": ["--config air.json"],
  "air prepare": ["claude --config air.json --root web"],
  "air update": ["--config air.json"],

  new: [
    'cut-release --description "Use when releasing a new version."',
    "hook no-force-push --matcher Bash",
    "mcp tracker --url https://mcp.example.com/mcp",
  ],
  learn: ["--dry-run", 'global "the release ritual"'],
  validate: ["", "cut-release --strict"],
  eval: ["tasks.tsv --min-hit 90%"],
  export: ["systematic-debugging --dir ../exported"],
  onboard: ["--host codex --dry-run"],
  history: ["--limit 5"],
  undo: ["--dry-run", "3"],
  script: ["docs summarise --dry-run", "docs summarise --host codex -- README.md"],
  eject: ["review"],
  disable: ["fafo", "'@builtin/*'"],
  enable: ["fafo"],

  status: ["", "--json"],
  doctor: ["", "codex --strict"],
  probe: ["claude", 'codex --prompt "Cut a release"'],
  capabilities: ["--host claude --probe"],
  report: ["--open", "--out ~/kitbag-report.html"],
  journal: ["--limit 20", "--by-skill"],

  "workflow start": ['"Fix the total of an empty cart"', 'feature "Rate-limit logins" --risk high'],
  "workflow status": [""],
  "workflow context": ["--host claude"],
  "workflow approve": ["--document plan"],
  "workflow advance": ["", "--from implement"],
  "workflow resume": [""],
  "workflow list": [""],
  "workflow close": [""],
  "workflow stats": ["--all"],
  "workflow review package": [""],
  "workflow review run": ["--host codex"],
  "workflow review list": [""],
  "workflow review add": ['--severity major --summary "An empty cart throws"'],
  "workflow review dispose": ["F1 F3 --as fixed", 'F2 --as dismissed --reason "It is checked"'],
  "workflow review record": ["--model opus --finding F1"],
  verify: ["", "--changed", "--fresh"],
  "frontend check": ["", "--path src/app --full", "--all --sarif"],
  "frontend profile": [""],
  "frontend render": ["--open", "--route /orders"],
  "frontend review": ["--brief docs/orders.md"],
  "frontend capabilities": ["--host claude"],
  "artifact render": ["docs/demo.gif"],
  "artifact list": [""],
  "artifact show": ["docs/demo.gif"],
  "artifact present": ["docs/demo.gif", "site/index.html --interactive"],

  completion: ["bash"],
};

/** `name` is a command's words after `kitbag`. One that only holds others has the first example of each. */
export function examplesOf(name: string): string[] {
  const spell = (command: string, args = ""): string => `kitbag ${command} ${args}`.trimEnd();
  if (Object.hasOwn(EXAMPLES, name)) return EXAMPLES[name]?.map((args) => spell(name, args)) ?? [];
  return Object.entries(EXAMPLES).flatMap(([inner, all]) => (inner.startsWith(`${name} `) ? spell(inner, all[0]) : []));
}

/** What follows the message about a command's wrong usage. */
export function usageReminder(name: string): string[] {
  if (name === "") return ["  `kitbag --help` lists the commands."];
  // A command that needs nothing teaches nothing by its name alone.
  const examples = examplesOf(name);
  const example = examples.find((line) => line !== `kitbag ${name}`) ?? examples[0];
  return [...(example ? [`  Example: ${example}`] : []), `  More: kitbag ${name} --help`];
}
