import { resolve } from "node:path";
import type { Workspace } from "../../config/workspace.js";
import type { Connection } from "../../hosts/server-reading.js";
import { PROJECT_VARIABLE } from "../../portable/artifact.js";
import { type Template, variablesOf } from "../../portable/template.js";
import { remoteAt } from "../../runtime/servers/remote.js";
import { CARRIER_PREFIX } from "../../runtime/servers/spec.js";
import { fill, fillAll, readValues, requireValues } from "../../runtime/servers/values.js";

const ALWAYS_INHERITED = ["HOME", "PATH", "USER", "LOGNAME", "SHELL", "LANG", "TERM", "TMPDIR"];

export interface Program {
  type: "stdio";
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

export interface Address {
  type: "http" | "sse" | "http-or-sse";
  url: URL;
  headers: Record<string, string>;
}

/** A connection with its variables filled in. Any part of it may be a secret. */
export type Endpoint = Program | Address;

/** Throws a `Problem` for a variable that is not set. A program starts in `folder`, unless it names its own. */
export function endpointOf(
  connection: Exclude<Connection, { type: "host-only" }>,
  { env, project }: Workspace,
  folder: string,
): Endpoint {
  const values = readValues(env).set(PROJECT_VARIABLE, project.root);
  if (connection.type !== "stdio") {
    const { type, url, headers } = connection;
    requireValues([url, ...Object.values(headers)], values);
    return { type, ...remoteAt(fill(url, values), fillAll(headers, values)) };
  }

  const { command, args, cwd = [], inherits } = connection;
  // Only the launcher knows whether a variable that is carried to it has a fallback.
  const isIdleCarrier = ([key, value]: [string, Template]): boolean =>
    key.startsWith(CARRIER_PREFIX) && variablesOf(value).some(({ name }) => !values.has(name));
  const own = Object.fromEntries(Object.entries(connection.env).filter((entry) => !isIdleCarrier(entry)));
  requireValues([command, ...args, cwd, ...Object.values(own)], values);
  const passed = inherits && [...ALWAYS_INHERITED, ...inherits];
  const inherited = [...values].filter(([name]) => passed?.includes(name) ?? true);
  return {
    type: "stdio",
    command: fill(command, values),
    args: args.map((arg) => fill(arg, values)),
    env: { ...Object.fromEntries(inherited), ...fillAll(own, values) },
    cwd: resolve(folder, fill(cwd, values)),
  };
}
