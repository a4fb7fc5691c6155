import { stringify } from "smol-toml";
import { type AST, getStaticTOMLValue } from "toml-eslint-parser";
import { UserError } from "../base/errors.js";
import { isRecord } from "../base/records.js";
import { parseToml } from "../base/toml.js";
import { cutLines, insertLines, isNamed, isTagged, keyText, parseTomlTree, TAG } from "./toml-lines.js";

export type TomlEntryPath = readonly [table: string, key: string];

/** Finds the value however it is written; `tagged` says whether kitbag added its line. */
export function readTomlEntry(
  text: string,
  at: TomlEntryPath,
  path: string,
): { value: unknown; tagged: boolean } | undefined {
  const [table, key] = at;
  const values = parseToml(text, path)[table];
  if (!isRecord(values) || !Object.hasOwn(values, key)) return undefined;
  const { pair } = locate(text, at, path);
  return { value: values[key], tagged: pair !== undefined && isTagged(text, pair) };
}

/** Undefined when no added line can set the key: it exists already, or its table is inline or is no table. */
export function addTomlEntry(
  text: string,
  at: TomlEntryPath,
  value: boolean | number | string,
  path: string,
): string | undefined {
  const [table, key] = at;
  const { header, lastDotted } = locate(text, at, path);
  const name = keyText(table);
  const pair = `${stringify({ [key]: value }).trim()} ${TAG}`;

  let added: string;
  if (header) added = insertLines(text, header.body.at(-1) ?? header, [pair]);
  // A table that dotted keys define cannot have a header as well.
  else if (lastDotted) added = insertLines(text, lastDotted, [`${name}.${pair}`]);
  else added = insertLines(text, undefined, [`[${name}] ${TAG}`, pair]);

  try {
    return readTomlEntry(added, at, path)?.tagged ? added : undefined;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Removes the entry if it is tagged, then its table's header if that is tagged and has no keys left. */
export function removeTomlEntry(text: string, at: TomlEntryPath, path: string): string {
  const { pair } = locate(text, at, path);
  const rest = pair && isTagged(text, pair) ? cutLines(text, pair) : text;
  const { header } = locate(rest, at, path);
  return header?.body.length === 0 && isTagged(rest, header) ? cutLines(rest, header) : rest;
}

function locate(text: string, [table, key]: TomlEntryPath, path: string) {
  const body = parseTomlTree(text, path).body[0].body;
  const header = body.find(
    (node): node is AST.TOMLTable => node.type === "TOMLTable" && node.kind === "standard" && isNamed(node, table),
  );
  const dotted = body.filter((node) => node.type === "TOMLKeyValue" && getStaticTOMLValue(node.key)[0] === table);
  const pair = header?.body.find((node) => isNamed(node, key)) ?? dotted.find((node) => isNamed(node, table, key));
  return { header, pair, lastDotted: dotted.at(-1) };
}
