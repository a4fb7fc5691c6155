import type { OAuthClient, RemoteServer, Server, StdioServer } from "../portable/artifact.js";
import { type Template, variablesOf } from "../portable/template.js";
import type { Scope } from "./places.js";
import { type LauncherPlace, launcherArgs, launcherFiles } from "./server-launcher.js";
import type { Speller } from "./server-spelling.js";
import type { HostServer, ValueLimit } from "./server-support.js";
import { namesOf, needsFolders, serverVariables } from "./server-variables.js";

type Entry = Record<string, unknown>;

/** How a host writes each OAuth setting that it has. Scopes come joined by spaces, as OAuth sends them. */
export type OAuthFields = { [Key in keyof OAuthClient]?: (value: Template, written: Entry) => Entry | undefined };

/** How one host's settings describe a server. */
export interface ServerDialect extends LauncherPlace {
  /** Absent where the host takes any id. */
  ids?: { pattern: RegExp; allowed: string };
  /** This and `remote` give undefined when the host cannot say it exactly, and the launcher takes over. */
  stdio(server: StdioServer): Entry | undefined;
  remote(server: RemoteServer, oauth: Entry): Entry | undefined;
  oauth: OAuthFields;
  /** Gaps for settings that are written although the host does not heed them. */
  unheeded?(client: OAuthClient): string[];
  /** The entry that runs `node` with `args`, and lets it see those variables. */
  launch(args: string[], variables: string[], scope: Scope): Entry;
  valueLimit?(server: Server, isLaunched: boolean): ValueLimit;
}

const OAUTH_WORDS: Record<keyof OAuthClient, string> = {
  clientId: "client id",
  clientSecret: "client secret",
  scopes: "scopes",
  redirectUri: "redirect URI",
  authServerMetadataUrl: "metadata URL",
};

/** An OAuth setting that is one string under `key`. */
export function field(key: string, spell: Speller, shape: (text: string) => unknown = (text) => text) {
  return (value: Template): Entry | undefined => {
    const text = spell(value);
    return text === undefined ? undefined : { [key]: shape(text) };
  };
}

export const scopeList = (scopes: string): string[] => scopes.split(" ");

export function portOf(uri: string): number | undefined {
  return (URL.canParse(uri) && Number(new URL(uri).port)) || undefined;
}

function translateOAuth(client: OAuthClient, fields: OAuthFields): { settings: Entry; gaps: string[] } {
  const settings: Entry = {};
  const gaps: string[] = [];
  for (const key of Object.keys(OAUTH_WORDS) as (keyof OAuthClient)[]) {
    const given = key === "scopes" ? client.scopes?.join(" ") : client[key];
    const value = typeof given === "string" ? [given] : given;
    if (!value?.some((piece) => piece !== "")) continue;
    const written = fields[key]?.(value, settings);
    const what = `the OAuth ${OAUTH_WORDS[key]}`;
    if (written) Object.assign(settings, written);
    else if (!fields[key]) gaps.push(`it has no setting for ${what}`);
    else if (variablesOf(value).length > 0) gaps.push(`it cannot read ${what} from ${variableNames(value)}`);
    else gaps.push(`it cannot take ${what} as written`);
  }
  return { settings, gaps };
}

function variableNames(template: Template): string {
  const spelled = variablesOf(template).map(({ name, fallback }) =>
    fallback === undefined ? `the variable ${name}` : `the variable ${name} with a fallback`,
  );
  return spelled.join(" and ");
}

function translateNatively(server: Server, dialect: ServerDialect): HostServer | undefined {
  if (needsFolders(server)) return undefined;
  if (server.type === "stdio") {
    const entry = dialect.stdio(server);
    return entry && { entry, gaps: [] };
  }
  const { settings, gaps } = translateOAuth(server.oauth ?? {}, dialect.oauth);
  const entry = dialect.remote(server, settings);
  return entry && { entry, gaps: [...gaps, ...(dialect.unheeded?.(server.oauth ?? {}) ?? [])] };
}

function translateForLauncher(server: Server, dialect: ServerDialect, scope: Scope): HostServer {
  const signsIn = server.type !== "stdio" && server.oauth !== undefined;
  const gaps = signsIn ? ["it can reach this server only through the launcher, which cannot sign in with OAuth"] : [];
  // A header may carry a token that makes signing in needless.
  if (signsIn && Object.keys(server.headers).length === 0) return { gaps };
  const variables = namesOf(serverVariables(signsIn ? { ...server, oauth: undefined } : server));
  const entry = dialect.launch(launcherArgs(server.id, dialect, scope), variables, scope);
  return { entry, files: launcherFiles(server, dialect, scope), gaps };
}

const isEmpty = (value: unknown): boolean =>
  value === undefined || (typeof value === "object" && value !== null && Object.keys(value).length === 0);

/** In the host's own words where they are exact, and else through the launcher. */
export function translateServer(server: Server, dialect: ServerDialect, scope: Scope): HostServer {
  const { ids } = dialect;
  if (ids && !ids.pattern.test(server.id)) return { gaps: [`it takes only ${ids.allowed} in a server's id`] };
  const result = translateNatively(server, dialect) ?? translateForLauncher(server, dialect, scope);
  if (!result.entry) return result;
  const valueLimit = dialect.valueLimit?.(server, result.files !== undefined);
  return { ...result, ...(valueLimit?.variables.length ? { valueLimit } : {}) };
}

/** An entry without the lists and maps that hold nothing. */
export function compact(entry: Entry): Entry {
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => !isEmpty(value)));
}
