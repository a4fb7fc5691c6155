import { join } from "node:path";
import { entriesAt } from "../../base/records.js";
import { variablesOf } from "../../portable/template.js";
import type { HostPlaces } from "../places.js";
import { compact, field, type ServerDialect, translateServer } from "../server-dialect.js";
import { listedServers } from "../server-listing.js";
import { type Connection, readConnection, reader } from "../server-reading.js";
import { braced, plainText, speller, spellRemote, spellStdio, withoutFallback } from "../server-spelling.js";
import type { ServerSupport } from "../server-support.js";
import { namesOf } from "../server-variables.js";
import { ownPath } from "./paths.js";

const FILE = ownPath("mcp.json");

/** In a command and its arguments, Pi expands only `~`. */
const HOME_MARK = /^~(?=$|[/\\])/;
const word = speller({ expands: HOME_MARK });
/** Pi would run a value that starts with `!` as a command. */
const value = speller({ variable: withoutFallback(braced), escaped: (text) => text.replace(/\$|^!/g, "$$$&") });

const dialect: ServerDialect = {
  folder: ownPath("servers"),
  homeVariable: "PI_CODING_AGENT_DIR",
  ids: { pattern: /^[\w-]+$/, allowed: "letters, digits, _ and -" },
  stdio(server) {
    const spelled = spellStdio(server, word, value);
    return spelled && compact(spelled);
  },
  remote(server, oauth) {
    const spelled = spellRemote(server, plainText, value);
    return spelled && server.type === "http" ? compact({ ...spelled, oauth }) : undefined;
  },
  oauth: {
    clientId: field("clientId", plainText),
    clientSecret: field("clientSecret", value),
    scopes: field("scope", plainText),
    redirectUri: field("callbackUrl", plainText),
    authServerMetadataUrl: field("authServerMetadataUrl", plainText),
  },
  launch: (args) => ({ command: "node", args }),
  valueLimit(server, isLaunched) {
    const values = isLaunched ? [] : Object.values(server.type === "stdio" ? server.env : server.headers);
    return { variables: namesOf(values.flatMap(variablesOf)), breaks: /^$/, which: "is empty" };
  },
};

function connection(entry: unknown, { home }: HostPlaces): Connection | undefined {
  const values = ["env", "headers"].flatMap((key) => entriesAt(entry, [key]));
  if (values.some(([, text]) => String(text).startsWith("!"))) {
    return { type: "host-only", needs: "the output of a !command" };
  }
  return readConnection(entry, (text) => [text.replace(HOME_MARK, () => home)], {
    value: reader(/\$(?:(?<escaped>[$!])|(?<bare>[A-Za-z_]\w*)|\{(?<name>\w+)\})/g),
  });
}

export const servers: ServerSupport = {
  file: FILE,
  key: "mcpServers",
  folder: dialect.folder,
  translate: (server, scope) => translateServer(server, dialect, scope),
  where: "mcpServers in .pi/mcp.json or ~/.pi/agent/mcp.json",
  enabledServers: (places, read) =>
    listedServers([join(places.projectRoot, FILE.project), FILE.user(places)], "mcpServers", read),
  connection,
};
