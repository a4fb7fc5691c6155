import * as z from "zod/mini";
import { refuseLongTexts } from "../catalog/limits.js";
import { FOLDER_VARIABLE, type OAuthClient, type RemoteServer, type StdioServer } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import { parseTemplate, type Template, variablesOf } from "../portable/template.js";
import { type Declaration, fieldOf, objectOf, parseDeclaration } from "./declaration.js";
import { declarationsOf, type Plugin, safeId } from "./find-plugins.js";
import { attempt, type Findings } from "./findings.js";
import { unfilledReason } from "./variables.js";

type PluginServer = { id: string } & (StdioServer | RemoteServer);

const TRANSPORTS = ["stdio", "http", "streamable-http", "sse"];
const READ_FIELDS = ["type", "command", "args", "env", "url", "headers", "oauth"];
const isRemark = (key: string): boolean => /^([$_/]|(description|title|name|note|comment)$)/.test(key);

const filled = z.string().check(z.minLength(1));
const textMap = z.optional(z.record(z.string(), z.string()));
const stdioSchema = z.object({ command: filled, args: z.optional(z.array(z.string())), env: textMap });
const oauthSchema = z.object({
  clientId: z.optional(z.string()),
  callbackPort: z.optional(z.int()),
  scopes: z.optional(z.union([z.string(), z.array(z.string())])),
  authServerMetadataUrl: z.optional(z.string()),
});
const remoteSchema = z.object({ url: filled, headers: textMap, oauth: z.optional(oauthSchema) });

function templates(texts: Record<string, string> = {}): Record<string, Template> {
  return Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, parseTemplate(text)]));
}

function oauthClient({
  clientId,
  callbackPort,
  scopes,
  authServerMetadataUrl,
}: z.infer<typeof oauthSchema>): OAuthClient {
  return {
    clientId: clientId === undefined ? undefined : parseTemplate(clientId),
    scopes: typeof scopes === "string" ? (scopes.match(/\S+/g) ?? []) : scopes,
    redirectUri: callbackPort === undefined ? undefined : `http://localhost:${callbackPort}/callback`,
    authServerMetadataUrl,
  };
}

function readRemote(type: RemoteServer["type"], declared: Declaration): RemoteServer {
  const { url, headers, oauth } = parseDeclaration(remoteSchema, declared);
  return { type, url: parseTemplate(url), headers: templates(headers), ...(oauth && { oauth: oauthClient(oauth) }) };
}

function readStdio(declared: Declaration, files: () => WantedFiles): StdioServer {
  const { command, args = [], env } = parseDeclaration(stdioSchema, declared);
  const server = {
    type: "stdio",
    command: parseTemplate(command),
    args: args.map(parseTemplate),
    env: templates(env),
  } as const;
  const variables = [server.command, ...server.args, ...Object.values(server.env)].flatMap(variablesOf);
  return variables.some(({ name }) => name === FOLDER_VARIABLE) ? { ...server, files: files() } : server;
}

function refusalOf(type: unknown, fields: Record<string, unknown>): string | undefined {
  if (!TRANSPORTS.some((known) => known === type)) return `its type is ${JSON.stringify(type)}`;
  if (fields.headersHelper) return 'it sets "headersHelper"';
  if (fields.disabled === true) return "it is disabled";
  return unfilledReason(JSON.stringify(READ_FIELDS.map((key) => fields[key])));
}

/** Of two with one name, the later stands, as in Claude Code. `files` gives the plugin's files. */
export function readServers(plugin: Plugin, files: () => WantedFiles, findings: Findings): PluginServer[] {
  const byName = declarationsOf(plugin, "mcpServers", ".mcp.json", findings).flatMap((declared) =>
    attempt(findings, `A part of plugin ${plugin.name}`, () => {
      const servers = "mcpServers" in objectOf(declared) ? fieldOf(declared, "mcpServers") : declared;
      const names = Object.keys(objectOf(servers)).filter((name) => name !== "$schema");
      return names.map((name) => [name, fieldOf(servers, name)] as const);
    }),
  );
  return [...new Map(byName)].flatMap(([name, declared]) =>
    attempt(findings, `Server ${name} of plugin ${plugin.name}`, (): PluginServer[] => {
      const fields = objectOf(declared);
      refuseLongTexts(fields, () => ({ path: declared.path }));
      const type = fields.type ?? (fields.url === undefined ? "stdio" : "http");
      const reason = refusalOf(type, fields);
      if (reason !== undefined) {
        findings.notCarried.push({ plugin: plugin.name, part: `server ${name}`, reason });
        return [];
      }
      const server =
        type === "stdio" ? readStdio(declared, files) : readRemote(type === "sse" ? "sse" : "http", declared);
      const unread = Object.keys(fields).filter((key) => fields[key] && !READ_FIELDS.includes(key) && !isRemark(key));
      for (const key of unread) findings.notCarried.push({ plugin: plugin.name, part: `"${key}" of server ${name}` });
      return [{ id: safeId(name, "server"), ...server }];
    }),
  );
}
