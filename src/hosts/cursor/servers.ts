import { join } from "node:path";
import { valueAt } from "../../base/records.js";
import { fillTemplate } from "../../portable/template.js";
import type { HostPlaces } from "../places.js";
import { compact, field, type ServerDialect, scopeList, translateServer } from "../server-dialect.js";
import { carriers } from "../server-launcher.js";
import { listedServers } from "../server-listing.js";
import { type Connection, readConnection, reader } from "../server-reading.js";
import { braced, speller, spellRemote, spellStdio, withoutFallback } from "../server-spelling.js";
import type { ServerSupport } from "../server-support.js";
import { ownPath } from "./paths.js";

const FILE = ownPath("mcp.json");

const fromEnvironment = (name: string): string => braced({ name: `env:${name}` });
const text = speller({ variable: withoutFallback(({ name }) => fromEnvironment(name)), expands: /\$\{/ });

const dialect: ServerDialect = {
  folder: ownPath("servers"),
  // The id is part of the launcher's path, in which it fills in variables.
  ids: { pattern: /^[^{]+$/, allowed: "characters other than {" },
  roots: { project: braced({ name: "workspaceFolder" }), global: braced({ name: "userHome" }) },
  stdio(server) {
    const spelled = spellStdio(server, text);
    return spelled && compact({ type: "stdio", ...spelled });
  },
  remote(server, auth) {
    const spelled = spellRemote(server, text);
    return spelled && compact({ ...spelled, auth });
  },
  oauth: {
    clientId: field("CLIENT_ID", text),
    clientSecret: field("CLIENT_SECRET", text),
    scopes: field("scopes", text, scopeList),
  },
  launch: (args, variables) =>
    compact({ type: "stdio", command: "node", args, env: carriers(variables, fromEnvironment) }),
};

function connection(entry: unknown, { projectRoot, home }: HostPlaces): Connection | undefined {
  if (valueAt(entry, ["envFile"])) return { type: "host-only", needs: "the variables in its envFile" };
  const read = reader(/\$\{(?:env:)?(?<name>\w+)\}/g);
  const folders = { workspaceFolder: projectRoot, userHome: home };
  return readConnection(entry, (text) => fillTemplate(read(text), folders), { untyped: "http-or-sse" });
}

export const servers: ServerSupport = {
  file: FILE,
  key: "mcpServers",
  folder: dialect.folder,
  translate: (server, scope) => translateServer(server, dialect, scope),
  where: "mcpServers in .cursor/mcp.json or ~/.cursor/mcp.json",
  enabledServers: (places, read) =>
    listedServers([join(places.projectRoot, FILE.project), FILE.user(places)], "mcpServers", read),
  connection,
};
