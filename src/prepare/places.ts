// The only places that kitbag writes in are those that a host's data lists.
import { unlessBroken } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { valueAt } from "../base/records.js";
import type { Host } from "../hosts/host.js";
import type { HostPath } from "../hosts/places.js";
import type { EntryFormat } from "../ownership/entries.js";
import { HOOKS_KEY, hookEntries } from "../ownership/hook-entries.js";
import { jsonEntries } from "../ownership/json-entries.js";
import { listEntries } from "../ownership/list-entries.js";
import type { OwnershipRecord } from "../ownership/record.js";
import { tomlTables } from "../ownership/toml-tables.js";
import type { Target } from "./target.js";

/** One key of a settings file, under which kitbag owns single entries. */
export interface Section {
  file: HostPath;
  key: string;
  formatOf(path: string): EntryFormat;
}

/** Undefined where kitbag refuses to write through the path. */
export function reachable(target: Target, path: HostPath, name?: string): string | undefined {
  return unlessBroken(() => target.pathOf(path, name));
}

export function skillsFoldersOf({ skills }: Host): HostPath[] {
  return skills.privateFolder ? [skills.folder, skills.privateFolder] : [skills.folder];
}

/** Those that hold one marked folder for each skill, hook or server. */
export function foldersOf(host: Host): HostPath[] {
  return [...skillsFoldersOf(host), host.mcp.folder, ...(host.hooks ? [host.hooks.folder] : [])];
}

export function serverSection({ mcp: { file, key } }: Host): Section {
  return { file, key, formatOf: (path) => (file.project.endsWith(".toml") ? tomlTables : jsonEntries)(path, key) };
}

export function hookSection({ hooks }: Host): Section | undefined {
  const registry = hooks?.registry;
  if (!registry) return undefined;
  const nameOf = (item: unknown): string | undefined => {
    const command = valueAt(item, ["command"]);
    return typeof command === "string" ? registry.hookIdOf(command) : undefined;
  };
  return { file: registry.file, key: HOOKS_KEY, formatOf: (path) => hookEntries(path, nameOf) };
}

export function ruleSection({ allowRules: { list } }: Host): Section | undefined {
  if (!list) return undefined;
  const { file, at, forShell, forServer } = list;
  return { file, key: at.join("."), formatOf: (path) => listEntries(path, at, [...forShell, ...forServer]) };
}

export function sectionsOf(host: Host): Section[] {
  return [serverSection(host), hookSection(host), ruleSection(host)].filter((section) => section !== undefined);
}

/** Under each of its names. */
export function spellingsOf(target: Target, file: HostPath): string[] {
  return [undefined, ...(file.alternatives ?? [])].flatMap((name) => reachable(target, file, name) ?? []);
}

/** The one that kitbag wrote in before, else the one that the user has, else its first name. */
export function settingsFileOf(target: Target, file: HostPath, record?: OwnershipRecord): string {
  const present = spellingsOf(target, file).filter((path) => lstatIfExists(path));
  const isClaimed = (path: string): boolean =>
    record?.settings.some(({ file }) => file === target.relative(path)) === true;
  return present.find(isClaimed) ?? present[0] ?? target.pathOf(file);
}

/** Names a folder, a generated file or a key of a settings file, as the record would. */
export function placeName(target: Target, path: string, key?: string): string {
  return (target.relative(path) || ".") + (key === undefined ? "" : `\0${key}`);
}

export function placesOf(target: Target, host: Host): string[] {
  const paths = [...foldersOf(host), ...(host.hooks ? [host.hooks.program.file] : [])];
  const sections = [...sectionsOf(host), ...host.skills.settings.map(({ file, at: [key] }) => ({ file, key }))];
  return [
    ...paths.flatMap((path) => spellingsOf(target, path).map((real) => placeName(target, real))),
    ...sections.flatMap(({ file, key }) => spellingsOf(target, file).map((real) => placeName(target, real, key))),
  ];
}
