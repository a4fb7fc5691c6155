import { join } from "node:path";
import { stringsAt, valueAt } from "../../base/records.js";
import { variablesOf } from "../../portable/template.js";
import type { HostPlaces, SettingsReader } from "../places.js";
import { compact, field, type ServerDialect, scopeList, translateServer } from "../server-dialect.js";
import { carriers } from "../server-launcher.js";
import { listedServers } from "../server-listing.js";
import { type Connection, readConnection, shellLike } from "../server-reading.js";
import { braced, speller, spellRemote, spellStdio, withoutFallback } from "../server-spelling.js";
import type { McpServer, ServerSupport } from "../server-support.js";
import { namesOf, serverVariables } from "../server-variables.js";
import { ownPath } from "./paths.js";

const FILE = ownPath("settings.json");

/** Gemini expands every string of its settings, and has no escape. */
const word = speller({ variable: withoutFallback(braced), expands: /\$[\w{]/ });
/** It expands `env` and `headers` a second time, with what the first time put there, and `%NAME%` on Windows. */
const value = speller({ variable: withoutFallback(braced), expands: /\$|%\w+%/ });

/** Gemini drops from `env` the names that change how an interpreter or the loader starts. */
const DROPPED_NAMES = [
  /^(?:NODE_(?:OPTIONS|CLI_FLAGS|PATH)|_FORCE_NODE_OPTIONS|ELECTRON_RUN_AS_NODE)$/i,
  /^(?:PYTHON(?:PATH|STARTUP)|RUBY(?:OPT|LIB)|PERL5\w+|(?:BASH_)?ENV)$/i,
  /^(?:JAVA_TOOL_OPTIONS|_JAVA_OPTIONS|CLASSPATH|DOTNET_STARTUP_HOOKS|CORECLR_\w+)$/i,
  /^(?:LD_(?:PRELOAD|AUDIT|DEBUG|PROFILE|LIBRARY_PATH)|DYLD_\w+)$/i,
];
const isDropped = (name: string): boolean => DROPPED_NAMES.some((pattern) => pattern.test(name));

/** A server does not inherit a variable with such a name. */
const SECRET_NAME = /TOKEN|SECRET|PASSWORD|PASSWD|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT/i;

/** The second expansion leaves `\${NAME}` alone, so an unset variable does not turn into an empty one. */
const CARRIER_MARK = "\\";

const dialect: ServerDialect = {
  folder: ownPath("servers"),
  homeVariable: "GEMINI_CLI_HOME",
  carrierMark: CARRIER_MARK,
  stdio(server) {
    const spelled = spellStdio(server, word, value);
    return spelled && !Object.keys(server.env).some(isDropped) ? compact(spelled) : undefined;
  },
  remote(server, oauth) {
    const spelled = spellRemote(server, word, value);
    return spelled && compact({ type: server.type, ...spelled, oauth: server.oauth && { enabled: true, ...oauth } });
  },
  oauth: {
    clientId: field("clientId", word),
    clientSecret: field("clientSecret", word),
    scopes: field("scopes", word, scopeList),
    redirectUri: field("redirectUri", word),
  },
  launch: (args, variables) =>
    compact({ command: "node", args, env: carriers(variables, (name) => CARRIER_MARK + braced({ name })) }),
  valueLimit(server, isLaunched) {
    const expandedTwice = isLaunched
      ? serverVariables(server).filter(({ name }) => SECRET_NAME.test(name))
      : Object.values(server.type === "stdio" ? server.env : server.headers).flatMap(variablesOf);
    return { variables: namesOf(expandedTwice), breaks: /\$[A-Za-z_{]|\\\$/, which: "holds a $ that it would expand" };
  },
};

function enabledServers(places: HostPlaces, read: SettingsReader): McpServer[] {
  const files = [join(places.projectRoot, FILE.project), FILE.user(places)];
  const settings = files.map((file) => read(file));
  const switches = read(ownPath("mcp-server-enablement.json").user(places));
  const isAllowedBy = (data: unknown, name: string): boolean => {
    const allowed = stringsAt(data, ["mcp", "allowed"]);
    return (allowed.length === 0 || allowed.includes(name)) && !stringsAt(data, ["mcp", "excluded"]).includes(name);
  };
  return listedServers(files, "mcpServers", read).filter(
    ({ name }) =>
      settings.every((data) => isAllowedBy(data, name)) && valueAt(switches, [name.toLowerCase(), "enabled"]) !== false,
  );
}

function connection(entry: unknown): Connection | undefined {
  const url = valueAt(entry, ["httpUrl"]);
  const plain = url ? { type: "http", url, headers: valueAt(entry, ["headers"]) } : entry;
  return readConnection(plain, shellLike, { untyped: "http-or-sse" });
}

export const servers: ServerSupport = {
  file: FILE,
  key: "mcpServers",
  folder: dialect.folder,
  translate: (server, scope) => translateServer(server, dialect, scope),
  where: "mcpServers in .gemini/settings.json or ~/.gemini/settings.json",
  enabledServers,
  connection,
};
