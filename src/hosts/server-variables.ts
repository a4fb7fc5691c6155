import type { Environment } from "../base/environment.js";
import { FOLDER_VARIABLE, PROJECT_VARIABLE, type Server } from "../portable/artifact.js";
import { type Template, type Variable, variablesOf } from "../portable/template.js";
import type { HostServer } from "./server-support.js";

/** Every string of the server that may hold a variable. */
export function serverTemplates(server: Server): Template[] {
  if (server.type === "stdio") return [server.command, ...server.args, ...Object.values(server.env)];
  const { url, headers, oauth } = server;
  return [url, ...Object.values(headers), oauth?.clientId, oauth?.clientSecret].filter((item) => item !== undefined);
}

export function mapServerTemplates(server: Server, change: (template: Template) => Template): Server {
  const changeAll = (templates: Record<string, Template>): Record<string, Template> =>
    Object.fromEntries(Object.entries(templates).map(([name, template]) => [name, change(template)]));
  if (server.type === "stdio") {
    const args = server.args.map((template) => change(template));
    return { ...server, command: change(server.command), args, env: changeAll(server.env) };
  }
  const { url, headers, oauth } = server;
  const client = oauth && {
    ...oauth,
    ...(oauth.clientId && { clientId: change(oauth.clientId) }),
    ...(oauth.clientSecret && { clientSecret: change(oauth.clientSecret) }),
  };
  return { ...server, url: change(url), headers: changeAll(headers), ...(client && { oauth: client }) };
}

const hasFiles = (server: Server): boolean => server.type === "stdio" && server.files !== undefined;
const isProjectRoot = ({ name, fallback }: Variable): boolean => name === PROJECT_VARIABLE && fallback === undefined;

/** Whether it must be told its own folder or the project's, which only the launcher knows. */
export function needsFolders(server: Server): boolean {
  return hasFiles(server) || serverTemplates(server).flatMap(variablesOf).some(isProjectRoot);
}

/** Those that come from the environment, which those two folders do not. */
export function serverVariables(server: Server): Variable[] {
  return serverTemplates(server)
    .flatMap(variablesOf)
    .filter((variable) => !isProjectRoot(variable) && !(hasFiles(server) && variable.name === FOLDER_VARIABLE));
}

export function namesOf(variables: readonly Variable[]): string[] {
  return [...new Set(variables.map(({ name }) => name))];
}

/** A clause for each variable whose present value the host would not pass on intact. None holds the value. */
export function valueGaps({ valueLimit }: HostServer, env: Environment): string[] {
  if (!valueLimit) return [];
  return valueLimit.variables
    .filter((name) => typeof env[name] === "string" && valueLimit.breaks.test(env[name]))
    .map((name) => `it cannot pass on the value of ${name}, which ${valueLimit.which}`);
}
