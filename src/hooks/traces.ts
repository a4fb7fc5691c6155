// What a prompt or a tool call shows of the files and skills in use.
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Call } from "../runtime/hooks/tools.js";
import { type HookEvent, textIn } from "./event.js";

const MOST_WORDS = 64;
const LOAD_COMMAND = /\bkitbag load +['"]?([^\s'";&|]+)/g;
const PRINTS_FILES = /(?:^|[\s;&|(])(?:cat|sed(?! +-i)|head|less|nl|bat|Get-Content) /;
/** The gateway, or a stub that `kitbag run` attached. Either calls `kitbag load`. */
const GATEWAY = /^kitbag(?::(.+))?$/;

export interface Traces {
  /** The files that a tool touched. */
  paths: string[];
  /** Skills that come through kitbag, which journals them itself. */
  loaded: string[];
  /** What the host was asked for by name, which may be skills of its own listing. */
  named: string[];
  /** The SKILL.md files that were read. */
  read: string[];
}

const firstGroups = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, one = ""]) => one);

/** Without the scope before it and the version after it. */
const bareId = (reference: string): string => basename(reference).replace(/(?<=.)@.*/, "");

/** A shell command is not parsed: a word counts if it has a slash and names something. */
function pathsIn(command: string, { cwd, env }: HookEvent): string[] {
  const words = (command.match(/'[^']*'|"[^"]*"|[^\s'";&|()<>]+/g) ?? []).map((word) =>
    word.replace(/^['"]|['"]$/g, ""),
  );
  return words
    .filter((word) => word.includes("/"))
    .slice(0, MOST_WORDS)
    .map((word) => (word.startsWith("~/") && env.HOME ? join(env.HOME, word.slice(2)) : resolve(cwd, word)))
    .filter((path) => existsSync(path));
}

function byName(names: string[], rest: unknown): Pick<Traces, "loaded" | "named"> {
  const [firstWord] = textIn(rest)?.trim().split(/\s/, 1) ?? [];
  const gateways = names.flatMap((name) => (GATEWAY.test(name) && (GATEWAY.exec(name)?.[1] ?? firstWord)) || []);
  return { loaded: gateways.map(bareId), named: names.filter((name) => !GATEWAY.test(name)) };
}

function ofCall({ name, input }: Call, event: HookEvent): Partial<Traces> {
  const skillFiles = (paths: string[]): string[] => paths.filter((path) => basename(path) === "SKILL.md");
  if (name === "Skill") return byName([textIn(input.skill)?.replace(/^\//, "") ?? []].flat(), input.args);
  if (name.endsWith("skill_load")) return { loaded: [textIn(input.id) ?? []].flat().map(bareId) };
  if (name === "Bash") {
    const command = textIn(input.command) ?? "";
    const paths = pathsIn(command, event);
    const read = PRINTS_FILES.test(command) ? skillFiles(paths) : [];
    return { paths, read, loaded: firstGroups(command, LOAD_COMMAND).map(bareId) };
  }
  const paths = [textIn(input.file_path ?? input.notebook_path) ?? []].flat().map((path) => resolve(event.cwd, path));
  return { paths, read: name === "Read" ? skillFiles(paths) : [] };
}

export function tracesOf(event: HookEvent): Traces {
  const { tool, prompt, dialect } = event;
  const found: Partial<Traces>[] = tool?.calls.map((call) => ofCall(call, event)) ?? [
    byName(firstGroups(prompt, dialect.invocation), prompt.replace(/^\S+/, "")),
  ];
  const all = (key: keyof Traces): string[] => [...new Set(found.flatMap((traces) => traces[key] ?? []))];
  return { paths: all("paths"), loaded: all("loaded"), named: all("named"), read: all("read") };
}
