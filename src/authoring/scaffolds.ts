import { join } from "node:path";
import { withoutCredentials } from "../base/credentials.js";
import { UsageError } from "../base/errors.js";
import { isInside, portableRelative, staysBelow } from "../base/paths.js";
import type { ArtifactKind } from "../catalog/catalog.js";
import { HOOK_FILE, PLUGIN_FILE } from "../catalog/kinds.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { eventProblem, matcherProblem, ownPaths } from "./check-hook.js";
import type { NewArtifactKind, NewArtifactOptions } from "./new-types.js";
import { splitWords } from "./shell-words.js";
import { skillOutline } from "./skill-outline.js";
import { hookScript, serverScript } from "./starter-scripts.js";

/** A new artifact, before it has a place. */
export interface Scaffold {
  description: string;
  /** The name of its file or folder, and its files by path below that. The first is the one to edit. */
  body?: { name: string; files: Record<string, string> };
  /** Its entry, but for the description and the roots. `path` leads from the index to `body`, which is absolute. */
  fields(place: { path: string; body: string; projectRoot: string }): Record<string, unknown>;
}

interface Scaffolder {
  kind: ArtifactKind;
  /** The options that only some kinds take. */
  takes: (keyof NewArtifactOptions)[];
  make(id: string, options: NewArtifactOptions): Scaffold;
}

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

function server(id: string, { command, url, global }: NewArtifactOptions): Scaffold {
  const description = `Say what the ${id} server gives an agent.`;
  if (command !== undefined && url !== undefined) {
    throw new UsageError("OPTIONS_CONFLICT", "A server has a --command or a --url, not both", { hint: "Choose one." });
  }
  if (url !== undefined) return { description, fields: () => ({ type: "streamable-http", url }) };
  if (command === undefined) {
    return {
      description,
      body: { name: id, files: { "server.mjs": serverScript(id) } },
      fields({ body, projectRoot }) {
        // An entry has no folder of its own, and a host may start in any folder of the project.
        const script = join(body, "server.mjs");
        const inProject = `\${CLAUDE_PROJECT_DIR}/${portableRelative(projectRoot, script)}`;
        const path = !global && isInside(projectRoot, script) ? inProject : script;
        return { type: "stdio", command: "node", args: [path] };
      },
    };
  }
  const [program, ...args] = splitWords(command) ?? [];
  if (!program || /^\w+=/.test(program)) {
    throw new UsageError("OPTION_INVALID", "--command must start with a program, and close each quote", {
      hint: "Write it like --command 'npx -y some-server'. Variables go into the entry's \"env\".",
    });
  }
  return { description, fields: () => ({ type: "stdio", command: program, ...(args.length > 0 && { args }) }) };
}

function hook(id: string, { event = "pre_tool_call", matcher, command, references }: NewArtifactOptions): Scaffold {
  const problem = eventProblem(event) ?? matcherProblem(matcher);
  if (problem) throw new UsageError(problem.code, problem.message, { hint: problem.hint });
  const run = command === undefined ? { command: "node", args: ["./hook.mjs"] } : { command };
  const scripts = ownPaths(splitWords(command ?? "node ./hook.mjs") ?? [])
    .filter(({ path, isScript }) => isScript && staysBelow(path) && path !== ".")
    .map(({ path }) => [path, hookScript(path)]);
  const definition = jsonText({ event, matcher, ...run, timeout_seconds: 10 });
  return {
    description: `Say what the ${id} hook watches for, and what it does then.`,
    body: { name: id, files: { ...Object.fromEntries(scripts), [HOOK_FILE]: definition } },
    fields: ({ path }) => ({ path, references }),
  };
}

export const SCAFFOLDERS: Record<NewArtifactKind, Scaffolder> = {
  skill: {
    kind: "skills",
    takes: ["dir", "references"],
    make(id, options) {
      const { description, text } = skillOutline(id, options.description);
      const { references } = options;
      return {
        description,
        body: { name: id, files: { [SKILL_FILE]: text } },
        fields: ({ path }) => ({ path, references }),
      };
    },
  },
  reference: {
    kind: "references",
    takes: ["dir"],
    make: (id) => ({
      description: `Say what ${id} covers.`,
      body: { name: `${id}.md`, files: { "": `# ${id}\n\nWrite here what several skills need to know.\n` } },
      fields: ({ path }) => ({ path }),
    }),
  },
  hook: { kind: "hooks", takes: ["dir", "references", "command", "event", "matcher"], make: hook },
  mcp: { kind: "mcp", takes: ["dir", "command", "url"], make: server },
  plugin: {
    kind: "plugins",
    takes: ["dir", "skills", "mcpServers", "hooks", "plugins"],
    make(id, { skills = [], mcpServers = [], hooks = [], plugins }) {
      const text = jsonText({ name: id, version: "0.1.0", skills, mcp_servers: mcpServers, hooks, plugins });
      return {
        description: `Say what the ${id} plugin brings together.`,
        body: { name: id, files: { [PLUGIN_FILE]: text } },
        fields: ({ path }) => ({ path }),
      };
    },
  },
  root: {
    kind: "roots",
    takes: ["url", "subdirectory"],
    make: (id, { url, subdirectory }) => ({
      description: `Say what work is done in ${id}.`,
      fields: () => ({ url: url && withoutCredentials(url), subdirectory }),
    }),
  },
};
