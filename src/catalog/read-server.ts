import { isRecord } from "../base/records.js";
import type { OAuthClient, RemoteServer, Server, StdioServer } from "../portable/artifact.js";
import { parseTemplate, variablesOf } from "../portable/template.js";
import type { CatalogItem } from "./catalog.js";
import { readJsonFile } from "./json-file.js";
import { type FieldReader, fieldsOf } from "./read-fields.js";

const TYPES = new Map<string, Server["type"]>([
  ["stdio", "stdio"],
  ["streamable-http", "http"],
  ["http", "http"],
  ["sse", "sse"],
]);

function typeOf(entry: Record<string, unknown>, fields: FieldReader): Server["type"] {
  const hint = 'Write "type": "stdio" with a "command", or "streamable-http" or "sse" with a "url".';
  const written = fields.optionalText("type");
  if (written !== undefined) {
    const type = TYPES.get(written);
    if (type) return type;
    throw fields.invalid("type", `has the unknown type "${written}"`, hint);
  }
  const [command, url] = [fields.optionalText("command"), fields.optionalText("url")];
  if (command && url) throw fields.invalid("type", 'has both a "command" and a "url", and no "type"', hint);
  if (command || url) return command ? "stdio" : "http";
  const isWrapper = Object.values(entry).some((inner) => isRecord(inner) && ("command" in inner || "url" in inner));
  const unwrap = "An index has no wrapper such as mcpServers: move the servers inside this one to the top level.";
  throw fields.invalid("type", 'has neither a "command" nor a "url"', isWrapper ? unwrap : hint);
}

function stdioServer(fields: FieldReader): StdioServer {
  const command = parseTemplate(fields.text("command", "npx"));
  return { type: "stdio", command, args: fields.templates("args"), env: fields.templatesByName("env") };
}

function oauthClient(fields: FieldReader): OAuthClient {
  const [clientId, clientSecret, redirectUri, authServerMetadataUrl] = [
    "clientId",
    "clientSecret",
    "redirectUri",
    "authServerMetadataUrl",
  ].map((name) => fields.optionalText(`oauth.${name}`));
  const scopes = fields.texts("oauth.scopes");
  return {
    ...(clientId && { clientId: parseTemplate(clientId) }),
    ...(clientSecret && { clientSecret: parseTemplate(clientSecret) }),
    ...(scopes && { scopes }),
    ...(redirectUri && { redirectUri }),
    ...(authServerMetadataUrl && { authServerMetadataUrl }),
  };
}

function remoteServer(type: RemoteServer["type"], oauth: unknown, fields: FieldReader): RemoteServer {
  const written = fields.text("url", "https://example.com/mcp");
  const url = parseTemplate(written);
  if (variablesOf(url).length === 0 && !(/^https?:\/\//i.test(written) && URL.canParse(written))) {
    throw fields.invalid("url", 'has a "url" that is not an HTTP address', "Start it with https:// or http://.");
  }
  if (oauth && !isRecord(oauth)) {
    throw fields.invalid("oauth", 'needs "oauth" to be an object', 'Write it as { "clientId": "…" }, or remove it.');
  }
  return {
    type,
    url,
    headers: fields.templatesByName("headers"),
    ...(isRecord(oauth) && { oauth: oauthClient(fields) }),
  };
}

/** A catalog's MCP server. Throws when it could not be started or reached; fields of the other type are ignored. */
export function readCatalogServer({ id, qualifiedId, entry, index }: CatalogItem): Server {
  const fields = fieldsOf({
    code: "SERVER_INVALID",
    subject: `The MCP server ${qualifiedId}`,
    data: entry,
    at: (keys) => readJsonFile(index)?.at(id, ...keys) ?? { path: index },
  });
  const type = typeOf(entry, fields);
  const server = type === "stdio" ? stdioServer(fields) : remoteServer(type, entry.oauth, fields);
  return { id, source: qualifiedId, catalog: true, ...server };
}
