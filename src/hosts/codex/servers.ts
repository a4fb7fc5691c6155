import { join } from "node:path";
import { entriesAt, stringsAt, valueAt } from "../../base/records.js";
import type { HostPlaces, SettingsReader } from "../places.js";
import { compact, field, portOf, type ServerDialect, scopeList, translateServer } from "../server-dialect.js";
import { type Connection, literal, readConnection, templatesAt } from "../server-reading.js";
import { bearerVariable, plainText, soleVariable, spellRemote, spellStdio, splitPassedOn } from "../server-spelling.js";
import type { McpServer, ServerSupport } from "../server-support.js";
import { CONFIG, ownPath } from "./paths.js";
import { trustsProject } from "./trust.js";

const HOME_VARIABLE = "CODEX_HOME";

/** Codex expands nothing, and a server inherits only the variables that its entry names. */
const dialect: ServerDialect = {
  folder: ownPath("servers"),
  homeVariable: HOME_VARIABLE,
  ids: { pattern: /^[\w:@/.-]+$/, allowed: "letters, digits and _ - . : @ /" },
  stdio(server) {
    const { passed, rest } = splitPassedOn(server.env);
    const spelled = spellStdio({ ...server, env: rest }, plainText);
    return spelled && compact({ ...spelled, env_vars: passed });
  },
  remote(server, { scopes, ...oauth }) {
    const headers = Object.entries(server.headers);
    const others = headers.filter((header) => !bearerVariable(header));
    const named = others.map(([name, value]) => [name, soleVariable(value)]).filter(([, variable]) => variable);
    const fixed = Object.fromEntries(others.filter(([, value]) => !soleVariable(value)));
    const spelled = spellRemote({ ...server, headers: fixed }, plainText);
    if (!spelled || server.type === "sse") return undefined;
    return compact({
      url: spelled.url,
      bearer_token_env_var: headers.map(bearerVariable).find(Boolean),
      http_headers: spelled.headers,
      env_http_headers: Object.fromEntries(named),
      scopes,
      oauth,
    });
  },
  oauth: {
    clientId: field("client_id", plainText),
    // For a secret without an id, Codex refuses its whole settings file.
    clientSecret: (value, written) => (written.client_id ? field("client_secret", plainText)(value) : undefined),
    scopes: field("scopes", plainText, scopeList),
    redirectUri(value) {
      const uri = plainText(value);
      // The URL alone does not choose the port on which Codex listens.
      return uri === undefined ? undefined : compact({ callback_url: uri, callback_port: portOf(uri) });
    },
  },
  launch: (args, variables, scope) =>
    compact({
      command: "node",
      args,
      env_vars: [...new Set([...variables, ...(scope === "global" ? [HOME_VARIABLE] : [])])],
    }),
};

function enabledServers(places: HostPlaces, read: SettingsReader): McpServer[] {
  const [userFile, projectFile] = [CONFIG.user(places), join(places.projectRoot, CONFIG.project)];
  const [user, project] = [read(userFile), read(projectFile)];
  // A trusted project's table is laid over the user's, so `enabled = false` alone can turn a user's server off.
  const serversIn = (config: unknown, file: string, layers: unknown[]): McpServer[] =>
    entriesAt(config, ["mcp_servers"]).flatMap(([name, entry]) => {
      const switches = layers.map((layer) => valueAt(layer, ["mcp_servers", name, "enabled"]));
      return switches.find((enabled) => enabled !== undefined) === false ? [] : [{ name, file, entry }];
    });
  return [
    ...serversIn(project, projectFile, [project, user]),
    ...serversIn(user, userFile, trustsProject(places, user) ? [project, user] : [user]),
  ];
}

function connection(entry: unknown, { env }: HostPlaces): Connection | undefined {
  const read = readConnection(entry, literal);
  if (read?.type === "stdio") return { ...read, inherits: stringsAt(entry, ["env_vars"]) };
  if (read?.type !== "http") return read;
  const token = valueAt(entry, ["bearer_token_env_var"]);
  // It leaves out a header whose variable is unset.
  const named = entriesAt(entry, ["env_http_headers"]).filter(([, name]) => env[String(name)]);
  const headers = {
    ...templatesAt(entry, "http_headers", literal),
    ...Object.fromEntries(named.map(([header, name]) => [header, [{ name: String(name) }]])),
    ...(typeof token === "string" && { Authorization: ["Bearer ", { name: token }] }),
  };
  return { ...read, headers };
}

export const servers: ServerSupport = {
  file: CONFIG,
  key: "mcp_servers",
  folder: dialect.folder,
  translate: (server, scope) => translateServer(server, dialect, scope),
  where: "[mcp_servers] in .codex/config.toml or ~/.codex/config.toml",
  enabledServers,
  connection,
};
