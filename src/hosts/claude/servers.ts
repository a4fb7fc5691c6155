import { join } from "node:path";
import { entriesAt, stringsAt, valueAt } from "../../base/records.js";
import { variablesOf } from "../../portable/template.js";
import type { HostPath, HostPlaces, SettingsReader } from "../places.js";
import { compact, field, portOf, type ServerDialect, translateServer } from "../server-dialect.js";
import { bracedOnly, type Connection, readConnection } from "../server-reading.js";
import { braced, plainText, speller, spellRemote, spellStdio } from "../server-spelling.js";
import type { McpServer, ServerSupport } from "../server-support.js";
import { configFolder, ownPath } from "./paths.js";

const FILE: HostPath = {
  project: ".mcp.json",
  user: ({ env, home }) => join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"),
};

const text = speller({ variable: braced, expands: /\$\{[A-Za-z_]\w*(?:\}|:-)/ });

const dialect: ServerDialect = {
  folder: ownPath("servers"),
  homeVariable: "CLAUDE_CONFIG_DIR",
  // Inside a submodule, it still reads the .mcp.json of the repository around it.
  topMarks: [".git", ".mcp.json"],
  stdio(server) {
    const spelled = spellStdio(server, text);
    return spelled && compact(spelled);
  },
  remote(server, oauth) {
    const spelled = spellRemote(server, text);
    return spelled && compact({ type: server.type, ...spelled, oauth });
  },
  oauth: {
    clientId: field("clientId", text),
    clientSecret: field("clientSecret", text),
    // AIR writes a list, for which Claude Code skips the whole server.
    scopes: field("scopes", plainText),
    redirectUri(value) {
      const callbackPort = portOf(plainText(value) ?? "");
      return callbackPort ? { callbackPort } : undefined;
    },
    authServerMetadataUrl: field("authServerMetadataUrl", plainText),
  },
  // Both stay in the entry as AIR writes them, for callers that fill that file themselves.
  unheeded: ({ clientId = [], clientSecret }) => [
    ...variablesOf(clientId).map(({ name }) => `it cannot read the OAuth client id from the variable ${name}`),
    ...(clientSecret ? ["it does not read the OAuth client secret from its settings"] : []),
  ],
  launch: (args) => ({ command: "node", args }),
};

function enabledServers(places: HostPlaces, read: SettingsReader): McpServer[] {
  const [userFile, projectFile] = [FILE.user(places), join(places.projectRoot, FILE.project)];
  const user = read(userFile);
  const local = valueAt(user, ["projects", places.repositoryRoot]);
  const settings = [
    local,
    read(join(configFolder(places), "settings.json")),
    read(join(places.projectRoot, ".claude/settings.json")),
    read(join(places.projectRoot, ".claude/settings.local.json")),
  ];
  const declined = settings.flatMap((data) => stringsAt(data, ["disabledMcpjsonServers"]));
  const disabled = stringsAt(local, ["disabledMcpServers"]);
  const serversIn = (data: unknown, file: string): McpServer[] =>
    entriesAt(data, ["mcpServers"]).map(([name, entry]) => ({ name, file, entry }));
  return [
    ...serversIn(local, userFile),
    ...serversIn(read(projectFile), projectFile).filter(({ name }) => !declined.includes(name)),
    ...serversIn(user, userFile),
  ].filter(({ name }) => !disabled.includes(name));
}

function connection(entry: unknown): Connection | undefined {
  if (valueAt(entry, ["headersHelper"])) return { type: "host-only", needs: "the output of its headersHelper" };
  if (valueAt(entry, ["type"]) === "ws") return { type: "host-only", needs: "a WebSocket" };
  return readConnection(entry, bracedOnly);
}

export const servers: ServerSupport = {
  file: FILE,
  key: "mcpServers",
  folder: dialect.folder,
  translate: (server, scope) => translateServer(server, dialect, scope),
  where: "mcpServers in .mcp.json or ~/.claude.json",
  enabledServers,
  connection,
};
