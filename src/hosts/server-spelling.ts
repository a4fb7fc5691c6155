import type { RemoteServer, StdioServer } from "../portable/artifact.js";
import type { Template, Variable } from "../portable/template.js";

/** Writes a template for one field of a host's settings. Undefined when the host would read it as something else. */
export type Speller = (template: Template) => string | undefined;

interface Syntax {
  /** Absent where the host reads no variable. Gives undefined for one that it cannot read. */
  variable?(variable: Variable): string | undefined;
  /** Finds literal text that the host would expand. */
  expands?: RegExp;
  /** For a host that has a way to keep such text literal. */
  escaped?(text: string): string;
}

export function speller({ variable, expands, escaped = (text) => text }: Syntax): Speller {
  const literal = (text: string): string | undefined => (expands?.test(text) ? undefined : escaped(text));
  return (template) => {
    const pieces = joinLiterals(template).map((piece) =>
      typeof piece === "string" ? literal(piece) : variable?.(piece),
    );
    return pieces.includes(undefined) ? undefined : pieces.join("");
  };
}

/** Two harmless neighbours, such as `$` and `{HOME}`, can make a reference together. */
function joinLiterals(template: Template): Template {
  const joined: Template = [];
  for (const piece of template) {
    const last = joined.at(-1);
    if (typeof piece === "string" && typeof last === "string") joined[joined.length - 1] = last + piece;
    else if (piece !== "") joined.push(piece);
  }
  return joined;
}

/** For a field in which the host expands nothing. */
export const plainText: Speller = (template) => speller({})(template);

/** `${NAME}` or `${NAME:-fallback}`. */
export function braced({ name, fallback }: Variable): string {
  return fallback === undefined ? `\${${name}}` : `\${${name}:-${fallback}}`;
}

/** For a host that has no fallbacks, or applies them to an empty value too. */
export function withoutFallback(spell: (variable: Variable) => string): (variable: Variable) => string | undefined {
  return (variable) => (variable.fallback === undefined ? spell(variable) : undefined);
}

/** The name, if the template is `prefix` and then one variable that has no fallback. */
export function soleVariable(template: Template, prefix = ""): string | undefined {
  const last = template.at(-1);
  const isSole = typeof last === "object" && last.fallback === undefined && plainText(template.slice(0, -1)) === prefix;
  return isSole ? last.name : undefined;
}

/** The variable of an `Authorization: Bearer ${NAME}` header. */
export function bearerVariable([header, value]: [string, Template]): string | undefined {
  return header.toLowerCase() === "authorization" ? soleVariable(value, "Bearer ") : undefined;
}

/** Splits `env` into the variables that are only passed on under their own names, and the rest. */
export function splitPassedOn(env: Record<string, Template>): { passed: string[]; rest: Record<string, Template> } {
  const passed = Object.entries(env).flatMap(([name, value]) => (soleVariable(value) === name ? [name] : []));
  return { passed, rest: Object.fromEntries(Object.entries(env).filter(([name]) => !passed.includes(name))) };
}

function spellValues(templates: Record<string, Template>, spell: Speller): Record<string, string> | undefined {
  const entries: [string, string][] = [];
  for (const [name, template] of Object.entries(templates)) {
    const text = spell(template);
    if (text === undefined) return undefined;
    entries.push([name, text]);
  }
  return Object.fromEntries(entries);
}

export type SpelledStdio = { command: string; args: string[]; env: Record<string, string> };
export type SpelledRemote = { url: string; headers: Record<string, string> };

export function spellStdio(server: StdioServer, word: Speller, value = word): SpelledStdio | undefined {
  const command = word(server.command);
  const args = server.args.flatMap((template) => word(template) ?? []);
  const env = spellValues(server.env, value);
  return command !== undefined && args.length === server.args.length && env ? { command, args, env } : undefined;
}

export function spellRemote(server: RemoteServer, address: Speller, value = address): SpelledRemote | undefined {
  const url = address(server.url);
  const headers = spellValues(server.headers, value);
  return url !== undefined && headers ? { url, headers } : undefined;
}
