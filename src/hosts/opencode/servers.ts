import { join } from "node:path";
import { isRecord, stringsAt } from "../../base/records.js";
import { variablesOf } from "../../portable/template.js";
import type { HostPlaces, SettingsReader } from "../places.js";
import { compact, field, type ServerDialect, translateServer } from "../server-dialect.js";
import { listedServers } from "../server-listing.js";
import { type Connection, readConnection, reader } from "../server-reading.js";
import {
  bearerVariable,
  speller,
  spellRemote,
  spellStdio,
  splitPassedOn,
  withoutFallback,
} from "../server-spelling.js";
import type { McpServer, ServerSupport } from "../server-support.js";
import { namesOf, serverVariables } from "../server-variables.js";
import { configFolder, ownPath } from "./paths.js";

const REFERENCE = /\{(?:env|file):/;
const plain = speller({ expands: REFERENCE });
/**
 * OpenCode pastes the value into the file's text before it parses that, so a quote or a backslash breaks the file.
 * This is therefore only for URLs and tokens, which hold neither, and for servers that need OpenCode's own OAuth.
 */
const pasted = speller({ variable: withoutFallback(({ name }) => `{env:${name}}`), expands: REFERENCE });

const hasReference = (names: object): boolean => Object.keys(names).some((name) => REFERENCE.test(name));

const dialect: ServerDialect = {
  folder: ownPath("servers"),
  homeVariable: "XDG_CONFIG_HOME",
  // It fills in references in keys too.
  ids: { pattern: /^[^{]+$/, allowed: "characters other than {" },
  stdio(server) {
    // A server inherits every variable, intact.
    const spelled = spellStdio({ ...server, env: splitPassedOn(server.env).rest }, plain);
    if (!spelled || hasReference(spelled.env)) return undefined;
    return compact({ type: "local", command: [spelled.command, ...spelled.args], environment: spelled.env });
  },
  remote(server, oauth) {
    const spelled = spellRemote(server, pasted);
    const isSafe = Object.entries(server.headers).every(
      (header) => bearerVariable(header) || variablesOf(header[1]).length === 0,
    );
    if (!spelled || hasReference(spelled.headers) || !(isSafe || server.oauth)) return undefined;
    // It tries streamable HTTP and then SSE.
    return compact({ type: "remote", ...spelled, oauth });
  },
  oauth: {
    clientId: field("clientId", pasted),
    clientSecret: field("clientSecret", pasted),
    scopes: field("scope", plain),
    redirectUri: field("redirectUri", plain),
  },
  launch: (args) => ({ type: "local", command: ["node", ...args] }),
  valueLimit: (server, isLaunched) => ({
    variables: isLaunched || server.type === "stdio" ? [] : namesOf(serverVariables(server)),
    breaks: /["\\\p{Cc}]|\{file:/u,
    which: "holds a quote, a backslash, a line break or {file:",
  }),
};

function enabledServers(places: HostPlaces, read: SettingsReader): McpServer[] {
  const folders = [join(places.projectRoot, ".opencode"), places.projectRoot, configFolder(places)];
  const files = folders.flatMap((folder) => [join(folder, "opencode.jsonc"), join(folder, "opencode.json")]);
  return listedServers(files, "mcp", read);
}

function connection(entry: unknown): Connection | undefined {
  if (!isRecord(entry)) return undefined;
  if (JSON.stringify(entry).includes("{file:")) return { type: "host-only", needs: "the text of a {file:…}" };
  const [command, ...args] = stringsAt(entry, ["command"]);
  const plain = { ...entry, command, args, env: entry.environment };
  return readConnection(plain, reader(/\{env:(?<name>[^{}]+)\}/g), { untyped: "http-or-sse" });
}

export const servers: ServerSupport = {
  file: { ...ownPath("opencode.json"), project: "opencode.json", alternatives: ["opencode.jsonc"] },
  key: "mcp",
  folder: dialect.folder,
  translate: (server, scope) => translateServer(server, dialect, scope),
  where: "mcp in opencode.json or ~/.config/opencode/opencode.json",
  enabledServers,
  connection,
};
