import { join } from "node:path";
import * as z from "zod/mini";
import type { SettingsReader } from "../hosts/places.js";
import type { Connection } from "../hosts/server-reading.js";
import { renderTemplate, type Template, type Variable, variablesOf } from "../portable/template.js";
import { HOOK_SPEC_FILE } from "../runtime/hooks/spec.js";
import { SPEC_FILE } from "../runtime/servers/spec.js";
import type { Delivered } from "./delivered.js";
import { firstCommand } from "./plain-command.js";

/** What one handler or server starts. */
export interface Start {
  /** With each variable as `${NAME}`. Empty for a remote server, and where it cannot be told. */
  words: string[];
  variables: Variable[];
  /** It sets its own PATH, or its own working directory. */
  hasOwnPath?: boolean;
  hasOwnFolder?: boolean;
}

const template = z.array(z.union([z.string(), z.object({ name: z.string(), fallback: z.optional(z.string()) })]));
const templates = z.record(z.string(), template);
const argsAndEnv = { args: z.array(template), env: templates };
const HOOK_SPEC = z.object({ handlers: z.array(z.object({ command: z.string(), ...argsAndEnv })) });
const SERVER_SPEC = z.union([
  z.object({ type: z.literal("stdio"), command: template, ...argsAndEnv }),
  z.object({ type: z.enum(["http", "sse"]), url: template, headers: templates }),
]);

const wordOf = (pieces: Template): string => renderTemplate(pieces, ({ name }) => `\${${name}}`);

/** What a host lets through to the user's own server may be optional. What kitbag has it let through is needed. */
export function startOfConnection(connection: Connection, needsInherited = false): Start {
  if (connection.type === "host-only") return { words: [], variables: [] };
  if (connection.type !== "stdio")
    return { words: [], variables: [connection.url, ...Object.values(connection.headers)].flatMap(variablesOf) };
  const { command, args, env, cwd, inherits = [] } = connection;
  const inherited = needsInherited ? inherits.map((name) => ({ name })) : [];
  return {
    words: [command, ...args].map(wordOf),
    variables: [...[command, ...args, ...Object.values(env)].flatMap(variablesOf), ...inherited],
    hasOwnPath: "PATH" in env,
    hasOwnFolder: cwd !== undefined,
  };
}

/** What kitbag's runner or launcher would start from a delivered folder. */
export function startsInFolder({ kind, folder, marker }: Delivered, read: SettingsReader): Start[] {
  if (!folder || !marker) return [];
  if (kind === "server") {
    const { data } = SERVER_SPEC.safeParse(read(join(folder, SPEC_FILE)));
    return data ? [startOfConnection(data)] : [];
  }
  const handlers = HOOK_SPEC.safeParse(read(join(folder, HOOK_SPEC_FILE))).data?.handlers ?? [];
  return handlers.map(({ command, args, env }) => {
    const words = firstCommand(command);
    return {
      words: words.length > 0 && !/[;&|]/.test(command) ? [...words, ...args.map(wordOf)] : words,
      variables: [...args, ...Object.values(env)].flatMap(variablesOf),
      hasOwnPath: "PATH" in env,
    };
  });
}
