import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { hooks as claude } from "../../src/hosts/claude/hooks.js";
import { hooks as codex } from "../../src/hosts/codex/hooks.js";
import { hooks as gemini } from "../../src/hosts/gemini/hooks.js";
import { hooks as opencode } from "../../src/hosts/opencode/hooks.js";
import { hooks as pi } from "../../src/hosts/pi/hooks.js";
import { generated } from "../../src/portable/files.js";
import { parseTemplate } from "../../src/portable/template.js";
import { executable, writeTree } from "./tree.js";

export const HOOK_SUPPORT = { claude, codex, gemini, pi, opencode };

/** A hook with `files` as text, and one handler for each of `handlers`, whose `args` and `env` are text too. */
export const hook = (id, files, ...handlers) => ({
  id,
  source: `@local/${id}`,
  files: new Map(Object.entries(files).map(([path, text]) => [path, generated(text)])),
  handlers: handlers.map(({ args = [], env = {}, ...handler }) => ({
    ...handler,
    args: args.map(parseTemplate),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, parseTemplate(value)])),
  })),
});

/** Writes what a host's `translate` gives, with every file executable. Returns the registrations. */
export function writeHooks(hostId, hooks, { project, home, env = {}, scope = "project" }) {
  const { folder, program, registry, translate } = HOOK_SUPPORT[hostId];
  const place = (path) => (scope === "project" ? path.project : relative(project, path.user({ home, env })));
  const files = { [place(program.file)]: program.text(scope) };
  const events = {};
  const all = hooks.flatMap((one) => {
    const { files: own = [], registrations } = translate(one, scope);
    for (const [path, { text }] of own) files[join(place(folder), one.id, path)] = executable(text);
    return registrations;
  });
  for (const { event, matcher, item } of all) events[event] = [...(events[event] ?? []), { matcher, hooks: [item] }];
  if (registry) files[place(registry.file)] = JSON.stringify({ hooks: events });
  writeTree(project, files);
  return all;
}

/** A body that adds what it was given to the file that `HOOK_LOG` names. */
export const RECORDER = `import { appendFileSync, readFileSync } from "node:fs";
const seen = { ...JSON.parse(readFileSync(0, "utf8")), env: process.env, argv: process.argv.slice(2), ranIn: process.cwd() };
appendFileSync(process.env.HOOK_LOG, JSON.stringify(seen) + "\\n");
`;

export const recorded = (log) =>
  existsSync(log)
    ? readFileSync(log, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
    : [];
