// The versioned TOML files that people write: checks, kinds of workflow and waivers. Each fault has a line and a fix.
import { UserError } from "../base/errors.js";
import { decodeText, readBytes } from "../base/files.js";
import { didYouMean } from "../base/nearest.js";
import { isRecord } from "../base/records.js";
import { count, shorten } from "../base/text.js";
import { parseToml } from "../base/toml.js";
import { type Keys, lineFinder } from "./toml-line.js";

export interface TomlFile {
  path: string;
  data: Record<string, unknown>;
  /** 1 for a value that is not there. */
  lineOf(at: Keys): number;
  refuse(at: Keys, message: string, hint: string): never;
}

export interface Field {
  /** Evens out how people type the value, before it is checked. */
  tidy?(value: unknown): unknown;
  isValid(value: unknown): boolean;
  /** Completes "It must be". */
  expected: string;
  example: string;
  required?: true;
}

interface Table<Entry> {
  noun: string;
  fields: Record<keyof Entry, Field>;
}

/** The list's key is the plural of `noun`. */
interface EntryList<Entry> extends Table<Entry> {
  most: number;
  ifTooMany: string;
}

/** Refuses a newer file. `code` is that of every fault but bad TOML. */
export function openTomlFile(path: string, { code, mostBytes }: { code: string; mostBytes: number }): TomlFile {
  // A carriage return in a value of several lines would reach the shell as part of a word.
  const text = decodeText(readBytes(path, mostBytes), path).replaceAll("\r\n", "\n");
  const findLine = lineFinder(text, path);
  const file: TomlFile = {
    path,
    data: parseToml(text, path),
    lineOf: (at) => (at.length > 0 && findLine(at)) || 1,
    refuse(at, message, hint) {
      throw new UserError(code, message, { path, line: file.lineOf(at), hint });
    },
  };
  const version = file.data.schema_version;
  if (typeof version === "number" && version > 1)
    file.refuse(["schema_version"], `The file has schema_version ${version}; this kitbag reads 1`, "Upgrade kitbag.");
  return file;
}

function refuseUnknownKeys(file: TomlFile, table: object, known: string[], at: Keys): void {
  const key = Object.keys(table).find((one) => !known.includes(one));
  if (key === undefined) return;
  const shown = shorten(key, 40);
  const hint = didYouMean(shown, known) ?? `The keys here are ${known.join(", ")}.`;
  file.refuse([...at, key], `Unknown key "${shown}"`, hint);
}

export function readTable<Entry>(
  file: TomlFile,
  table: Record<string, unknown>,
  at: Keys,
  { noun, fields }: Table<Entry>,
): Entry {
  refuseUnknownKeys(file, table, Object.keys(fields), at);
  const entry: Record<string, unknown> = {};
  for (const [key, { tidy, isValid, expected, example, required }] of Object.entries<Field>(fields)) {
    if (table[key] === undefined) {
      if (required) file.refuse(at, `This ${noun} has no ${key}`, `Add ${key} = ${example}.`);
      continue;
    }
    entry[key] = tidy ? tidy(table[key]) : table[key];
    if (!isValid(entry[key]))
      file.refuse([...at, key], `${key} must be ${expected}`, `For example: ${key} = ${example}`);
  }
  return entry as Entry;
}

/** `at` leads to the list, and ends with its name. */
export function refuseRepeats<Entry>(file: TomlFile, entries: Entry[], at: Keys, key: keyof Entry & string): void {
  for (const [index, { [key]: value }] of entries.entries()) {
    if (value !== undefined && entries.findIndex((other) => other[key] === value) < index)
      file.refuse(
        [...at, index, key],
        `Two ${at.at(-1)} have the ${key} "${value}"`,
        key === "id" ? "Rename one of them." : "Change one of them.",
      );
  }
}

/** For a file that holds its version and one list of tables. */
export function readEntries<Entry>(file: TomlFile, { noun, fields, most, ifTooMany }: EntryList<Entry>): Entry[] {
  const list = `${noun}s`;
  const { schema_version: version, [list]: tables = [] } = file.data;
  refuseUnknownKeys(file, file.data, ["schema_version", list], []);
  if (version !== 1 && version !== "1")
    file.refuse(["schema_version"], "schema_version must be 1", "Start the file with: schema_version = 1");
  if (!Array.isArray(tables) || !tables.every(isRecord))
    file.refuse([list], `${list} must be a list of tables`, `Start each ${noun} with the line [[${list}]].`);
  if (tables.length > most) file.refuse([list, most], `There are more than ${count(most, noun)}`, ifTooMany);
  return tables.map((table, index) => readTable(file, table, [list, index], { noun, fields }));
}
