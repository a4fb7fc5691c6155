import { join } from "node:path";
import type { Environment } from "../base/environment.js";
import { UserError } from "../base/errors.js";
import { entriesAt, valueAt } from "../base/records.js";
import type { Step } from "./host.js";
import type { HostPlaces, Scope, SettingsReader } from "./places.js";

/** What the host gets in place of a key, and the name of the provider that stands in. */
export const STAND_IN = "kitbag-probe";

/** Where and against what a host is about to be probed. */
export interface Stage {
  cwd: string;
  places: HostPlaces;
  /** Throws for a file that it cannot read, since that file could say anything. */
  read: SettingsReader;
  /** The stand-in's origin. */
  url: string;
  /** A private folder, as a real path, that is deleted afterwards. */
  scratch: string;
  prompt: string;
  /** The one shell command that the host must run without asking. */
  command: string;
}

/** Entries of a user's folder that the host is to find in the scratch one. */
export interface Loan {
  from: string;
  /** From the scratch folder. */
  to: string;
  names: RegExp;
  /** For files that the host may rewrite. The rest are linked. */
  copy?: true;
}

/** How to start a host so that it sees the user's setup, talks only to the stand-in, and saves nothing. */
export interface Rehearsal {
  args: string[];
  input?: string;
  /** Changes to the environment. One that is undefined is removed. */
  env: Environment;
  /** By path from the scratch folder. */
  files: Record<string, string>;
  loans: Loan[];
  /** The names of the user's settings that would have led to a real provider. */
  setAside: string[];
  /** What the host writes outside its own folders whenever it starts. */
  litter?: string[];
}

/** One request, whatever its protocol. */
export interface Seen {
  /** Every string outside the tools' definitions. */
  texts: string[];
  /** A tool in a namespace is `namespace__tool`. `deferred` marks one that a search has found, or must. */
  tools: { name: string; bytes: number; deferred: boolean }[];
}

export interface ScriptedCall {
  tool: string;
  input: Record<string, unknown> | string;
}

export interface ListedSkill {
  name: string;
  /** As it was sent, so perhaps with XML entities. Empty where there is only the name. */
  description: string;
  bytes: number;
}

export interface HostProbe {
  /** Writes nothing. Throws where a setting that it cannot override would lead around the stand-in. */
  rehearse(stage: Stage): Rehearsal;
  /** Undefined when the request offers no shell. */
  shell(command: string, seen: Seen): ScriptedCall | undefined;
  /** Undefined when the request has no listing in a form that is known. */
  listing(seen: Seen): ListedSkill[] | undefined;
  /** Why it lists a skill without all of its description, and what to do. */
  overBudget?: { cause: string; hint: string };
  /** A key of the front matter with which a skill is listed only later in a session. */
  postponedBy?: string;
  /** Whether, without a terminal, it starts servers that it would otherwise ask about. */
  startsUnapprovedServers?: true;
  /** What the names of a server's tools begin with. */
  toolPrefix(server: string): string;
  /** It shortens a longer name to `length`, and may cut into the prefix to do so. */
  longToolName?: { length: number; keptAtStart: number };
  /** What it waits for before it runs the hooks that are not kitbag's, beyond the host's `stepsLeft`. */
  unapprovedHooks?(scope: Scope, places: HostPlaces, read: SettingsReader): Step[];
  /** A call that makes it name the tools that it has not declared. */
  lookUp?(servers: string[], seen: Seen): ScriptedCall | undefined;
  /** The tools that it names without declaring them. */
  deferredTools?(seen: Seen): string[];
}

export function offers({ tools }: Seen, name: string): boolean {
  return tools.some((tool) => tool.name === name && !tool.deferred);
}

export function keysMatching(data: unknown, pattern: RegExp): string[] {
  return entriesAt(data, []).flatMap(([key]) => (pattern.test(key) ? [key] : []));
}

export function withoutKeys(data: unknown, pattern: RegExp): Record<string, unknown> {
  return Object.fromEntries(entriesAt(data, []).filter(([key]) => !pattern.test(key)));
}

/** The table at `key`, with `changes` laid over it. */
export function amended(data: unknown, key: string, changes: Record<string, unknown>): Record<string, unknown> {
  return { ...Object.fromEntries(entriesAt(valueAt(data, [key]), [])), ...changes };
}

export function unset(names: string[]): Environment {
  return Object.fromEntries(names.map((name) => [name, undefined]));
}

/** `keys` are the settings of `file` that could lead to a real provider. Their values may be secrets. */
export function refuseDetour(file: string, keys: string[]): void {
  if (keys.length === 0) return;
  const message = `${keys.join(", ")} could send the host or your key past the stand-in model, so it was not started`;
  throw new UserError("PROBE_REFUSED", message, {
    path: file,
    hint: "Move that to your own user settings, which a probe can set aside, or take it out for the probe.",
  });
}

const XDG_DEFAULTS = { CONFIG: ".config", DATA: ".local/share", STATE: ".local/state", CACHE: ".cache" };

/** An XDG folder in which every program but the host still finds its own files. */
export function xdgWithout(
  own: string,
  kind: keyof typeof XDG_DEFAULTS,
  { places, scratch }: Stage,
): { env: Environment; loan: Loan } {
  const [variable, to] = [`XDG_${kind}_HOME`, kind.toLowerCase()];
  const from = places.env[variable] || join(places.home, XDG_DEFAULTS[kind]);
  return { env: { [variable]: join(scratch, to) }, loan: { from, to, names: new RegExp(`^(?!${own}$)`) } };
}

/** Begins the line on which a scripted look-up prints the tools' names. */
const TOOLS_MARK = "kitbag-probe-tools";

/** JavaScript for a host whose model calls tools from a script. The mark is split, since the script is sent back too. */
export const LIST_TOOLS_CODE = `["${TOOLS_MARK}" + ":", ...ALL_TOOLS.map((tool) => tool.name).filter((name) => /^mcp/.test(name))].join(" ")`;

export function lookedUpTools({ texts }: Seen): string[] {
  return texts.flatMap((text) => new RegExp(`${TOOLS_MARK}: ([\\w -]+)`).exec(text)?.[1]?.split(" ") ?? []);
}
