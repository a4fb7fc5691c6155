import { type Diagnostic, warning } from "../base/diagnostics.js";
import type { Environment } from "../base/environment.js";
import { unlessBroken } from "../base/errors.js";
import { readTextIfExists } from "../base/files.js";
import { parseJsonc } from "../base/jsonc.js";
import { groupBy, valueAt } from "../base/records.js";
import { compareText, nameSome } from "../base/text.js";
import { HOOK_FILE } from "../catalog/kinds.js";
import { braced } from "../hosts/server-spelling.js";
import { mapServerTemplates, serverTemplates, serverVariables } from "../hosts/server-variables.js";
import { FOLDER_VARIABLE, type Hook, PROJECT_VARIABLE, type Server } from "../portable/artifact.js";
import { generated } from "../portable/files.js";
import {
  fillTemplate,
  parseTemplate,
  renderTemplate,
  type Template,
  type Variable,
  variablesOf,
} from "../portable/template.js";
import type { Secrets } from "./secrets.js";
import type { Selection } from "./selection.js";

const SET_FOR_HOOKS = [FOLDER_VARIABLE, PROJECT_VARIABLE];

const handlerTemplates = ({ handlers }: Hook): Template[] =>
  handlers.flatMap(({ args, env }) => [...args, ...Object.values(env)]);
const namesIn = (templates: Template[]): string[] => templates.flatMap(variablesOf).map(({ name }) => name);

/** The hook's copy of HOOK.json, from which its body reads `x-config`. */
function definitionOf({ files }: Hook): unknown {
  const file = files.get(HOOK_FILE);
  const text = file && ("text" in file ? file.text : readTextIfExists(file.copyOf));
  return text && unlessBroken(() => parseJsonc(text, HOOK_FILE));
}

function configTemplates(hook: Hook): Template[] {
  const templates: Template[] = [];
  JSON.stringify(valueAt(definitionOf(hook), ["x-config"]), (_key, value) => {
    if (typeof value === "string") templates.push(parseTemplate(value));
    return value;
  });
  return templates;
}

function fillHook(hook: Hook, secrets: Secrets): Hook {
  const uses = (templates: Template[]): boolean => namesIn(templates).some((name) => Object.hasOwn(secrets, name));
  const inConfig = uses(configTemplates(hook));
  if (!inConfig && !uses(handlerTemplates(hook))) return hook;
  const fill = (template: Template): Template => fillTemplate(template, secrets);
  const handlers = hook.handlers.map((handler) => ({
    ...handler,
    args: handler.args.map(fill),
    env: Object.fromEntries(Object.entries(handler.env).map(([name, value]) => [name, fill(value)])),
  }));
  const files = new Map(hook.files);
  const fillText = (_key: string, value: unknown): unknown =>
    typeof value === "string" ? renderTemplate(fill(parseTemplate(value)), braced) : value;
  if (inConfig) files.set(HOOK_FILE, generated(`${JSON.stringify(definitionOf(hook), fillText, 2)}\n`));
  return { ...hook, handlers, files, secrets: true };
}

function fillServer(server: Server, secrets: Secrets): Server {
  if (!namesIn(serverTemplates(server)).some((name) => Object.hasOwn(secrets, name))) return server;
  return { ...mapServerTemplates(server, (template) => fillTemplate(template, secrets)), secrets: true };
}

export function withSecrets(selection: Selection, secrets: Secrets): Selection {
  const hooks = selection.hooks.map((hook) => fillHook(hook, secrets));
  return { ...selection, hooks, servers: selection.servers.map((server) => fillServer(server, secrets)) };
}

/** Those with no fallback that `env` lacks. They change nothing that is written, so the output is the same anywhere. */
export function unsetVariables(
  { hooks, servers }: Selection,
  env: Environment,
  secrets: Secrets = {},
): { names: string[]; diagnostics: Diagnostic[] } {
  const usesOf = (source: string, variables: Variable[]) => variables.map((variable) => ({ ...variable, source }));
  const hookVariables = (hook: Hook): Variable[] =>
    handlerTemplates(hook)
      .flatMap(variablesOf)
      .filter(({ name }) => !SET_FOR_HOOKS.includes(name));
  const isSet = (name: string): boolean => typeof env[name] === "string" || Object.hasOwn(secrets, name);
  const unset = [
    ...servers.flatMap((server) => usesOf(server.source, serverVariables(server))),
    ...hooks.flatMap((hook) => usesOf(hook.source, hookVariables(hook))),
  ].filter(({ name, fallback }) => fallback === undefined && !isSet(name));
  const byName = [...groupBy(unset, ({ name }) => name)].sort(([a], [b]) => compareText(a, b));

  const unfilled = hooks.flatMap((hook) => {
    const names = [...new Set(namesIn(configTemplates(hook)))].filter((name) => !Object.hasOwn(secrets, name));
    const message = `The x-config of ${hook.source} reaches it with these variables as written: ${nameSome(names)}`;
    const hint = "Have the hook read them from its environment, or pass --secrets-file.";
    return names.length > 0 ? [warning("VARIABLE_NOT_FILLED", message, { hint })] : [];
  });
  const diagnostics = byName.map(([name, uses]) => {
    const message = `${name} is not set, and is needed by ${nameSome([...new Set(uses.map(({ source }) => source))])}`;
    return warning("VARIABLE_UNSET", message, { hint: "Set it in the environment that you start the host from." });
  });
  return { names: byName.map(([name]) => name), diagnostics: [...diagnostics, ...unfilled] };
}
