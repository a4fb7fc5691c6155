import { renderTemplate, type Template, variablesOf } from "../../portable/template.js";
import { Problem } from "./problem.js";
import { CARRIER_PREFIX } from "./spec.js";

export type Values = Map<string, string>;

/** The environment, with each variable that the host withheld restored from its carrier. */
export function readValues(env: NodeJS.ProcessEnv, mark = ""): Values {
  const values: Values = new Map();
  for (const [key, value = ""] of Object.entries(env)) {
    if (!key.startsWith(CARRIER_PREFIX)) {
      values.set(key, value);
      continue;
    }
    const name = key.slice(CARRIER_PREFIX.length);
    // For an unset variable, a host leaves nothing or the reference itself.
    if (Object.hasOwn(env, name) || ["", `\${${name}}`, `\${env:${name}}`].includes(value)) continue;
    values.set(name, value.startsWith(mark) ? value.slice(mark.length) : value);
  }
  return values;
}

export function requireValues(templates: Template[], values: Values): void {
  const unset = templates
    .flatMap(variablesOf)
    .filter(({ name, fallback }) => (values.get(name) ?? fallback) === undefined);
  const names = [...new Set(unset.map(({ name }) => name))];
  if (names.length > 0) throw new Problem(`set ${names.join(", ")} in the environment, then restart the agent`);
}

export function fill(template: Template, values: Values): string {
  return renderTemplate(template, ({ name, fallback }) => values.get(name) ?? fallback ?? "");
}

export function fillAll(templates: Record<string, Template>, values: Values): Record<string, string> {
  return Object.fromEntries(Object.entries(templates).map(([name, template]) => [name, fill(template, values)]));
}
