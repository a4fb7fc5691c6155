import { join } from "node:path";
import type * as z from "zod/mini";
import { UserError } from "../base/errors.js";
import { MOST_BYTES, readTextIfExists } from "../base/files.js";
import { lineOfJsonPath, parseJsonc } from "../base/jsonc.js";
import { realLocation, staysBelow } from "../base/paths.js";
import { isRecord, valueAt } from "../base/records.js";
import { parseWith } from "../base/schema.js";
import { escapes } from "../catalog/boundary.js";

/** A value in one of a plugin's JSON files, which knows where it stands. */
export interface Declaration {
  value: unknown;
  path: string;
  text: string;
  at: (string | number)[];
}

const INVALID = { code: "PLUGIN_INVALID", hint: "Tell the package's author. Its other parts are not affected." };

export function invalid({ path, text, at }: Declaration, message: string): UserError {
  return new UserError(INVALID.code, message, { path, line: lineOfJsonPath(text, at), hint: INVALID.hint });
}

export function parseDeclaration<T>(schema: z.ZodMiniType<T>, { value, path, text, at }: Declaration): T {
  const lineOf = (keys: PropertyKey[]) => lineOfJsonPath(text, [...at, ...keys.slice(at.length)]);
  return parseWith(schema, value, { ...INVALID, path, at: at.map(String), lineOf });
}

export function objectOf(declared: Declaration): Record<string, unknown> {
  if (isRecord(declared.value)) return declared.value;
  throw invalid(declared, `${declared.at.join(".") || "The file"} must be an object`);
}

export function fieldOf(parent: Declaration, key: string): Declaration {
  return { ...parent, value: valueAt(parent.value, [key]), at: [...parent.at, key] };
}

/** A list's items. Any other value counts as a list of one, and an absent one as an empty list. */
export function itemsOf(list: Declaration): Declaration[] {
  if (!Array.isArray(list.value)) return list.value === undefined || list.value === null ? [] : [list];
  return list.value.map((value, index) => ({ ...list, value, at: [...list.at, index] }));
}

/** Where `path` really lies, which must be among the files of the package at the real folder `boundary`. */
export function realInside(boundary: string, path: string): string {
  if (!escapes(boundary, path)) return realLocation(path);
  throw new UserError("LINK_OUTSIDE", "The path leads outside the package's files, so it was not followed", {
    path,
    hint: "A package can offer only its own files.",
  });
}

/** The real place of a path that `declared` names, starting at `folder`. */
export function locate(boundary: string, folder: string, typed: string, declared: Declaration): string {
  if (!staysBelow(typed)) throw invalid(declared, `The path ${typed} must be relative, and hold no ".."`);
  return realInside(boundary, join(folder, typed.replaceAll("\\", "/")));
}

/** Undefined when there is no such file. An empty one declares nothing. */
export function readDeclaration(boundary: string, file: string): Declaration | undefined {
  const path = realInside(boundary, file);
  const text = readTextIfExists(path, MOST_BYTES.plugin);
  return text === undefined ? undefined : { value: parseJsonc(text, path) ?? {}, path, text, at: [] };
}
