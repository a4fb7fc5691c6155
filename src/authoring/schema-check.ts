import { en } from "zod/locales";
import * as z from "zod/mini";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { isRecord, valueAt } from "../base/records.js";
import type { ArtifactKind } from "../catalog/catalog.js";
import type { JsonFile } from "../catalog/json-file.js";

export const MOST_DESCRIPTION_CHARACTERS = 500;

/** JSON Schema counts characters, where zod would count UTF-16 units. */
function text(least: number, most: number): z.ZodMiniType {
  return z.string().check(
    z.minLength(least, "must not be empty"),
    z.refine((value) => [...value].length <= most, `must have at most ${most} characters`),
  );
}

/** AIR's schemas, less the lists of ids and paths, whose faults resolving reports. Unknown keys are allowed. */
function schemas() {
  const maybeText = z.optional(z.string());
  const maybeTexts = z.optional(z.array(z.string()));
  const maybeMap = z.optional(z.record(z.string(), z.string()));
  const uri = z.string().check(z.regex(/^([a-z][a-z\d+.-]*:\S+|\$\{.*)$/i, "must be a URL"));
  const title = z.optional(text(1, 100));
  const description = text(1, MOST_DESCRIPTION_CHARACTERS);
  const anyDescription = z.optional(text(0, MOST_DESCRIPTION_CHARACTERS));
  const absent = (type: string) => z.optional(z.never(`is not allowed on a ${type} server`));
  const server = {
    title,
    description: anyDescription,
    type: z.enum(["stdio", "sse", "streamable-http"]),
    env: maybeMap,
  };
  const pluginBody = {
    title,
    version: z.optional(z.string().check(z.regex(/^\d+\.\d+\.\d+([-+][\w.-]+)?$/, "must be a version such as 1.0.0"))),
    author: z.optional(z.object({ name: maybeText, email: z.optional(z.email()), url: z.optional(uri) })),
    homepage: z.optional(uri),
    repository: maybeText,
    license: maybeText,
    logo: maybeText,
    keywords: maybeTexts,
  };
  return {
    manifest: z.object({
      name: z.string().check(z.regex(/^[\w-]{1,100}$/, "must be 1 to 100 letters, digits, _ and -")),
      description: anyDescription,
      extensions: maybeTexts,
      gitProtocol: z.optional(z.enum(["ssh", "https"])),
    }),
    pluginBody: z.object(pluginBody),
    skills: z.object({ title, description }),
    references: z.object({ title, description }),
    hooks: z.object({ title, description, "x-config": z.optional(z.object({})) }),
    plugins: z.object({ ...pluginBody, description, path: maybeText }),
    roots: z.object({
      display_name: title,
      description,
      url: maybeText,
      default_branch: maybeText,
      subdirectory: maybeText,
      default_runtime: maybeText,
      user_invocable: z.optional(z.boolean()),
    }),
    stdio: z.object({
      ...server,
      args: maybeTexts,
      url: absent("stdio"),
      headers: absent("stdio"),
      oauth: absent("stdio"),
    }),
    remote: z.object({
      ...server,
      headers: maybeMap,
      oauth: z.optional(
        z.object({ scopes: maybeTexts, redirectUri: z.optional(uri), authServerMetadataUrl: z.optional(uri) }),
      ),
      command: absent("remote"),
      args: absent("remote"),
    }),
  };
}

let built: ReturnType<typeof schemas> | undefined;

function violation(file: JsonFile, keys: PropertyKey[], problem: string, hint?: string): Diagnostic {
  return warning("SCHEMA_VIOLATION", `${keys.join(".")}: ${problem}`, {
    ...file.at(...keys),
    hint: hint ?? "kitbag reads past this, but `air validate` refuses it.",
  });
}

function violations(name: keyof NonNullable<typeof built>, file: JsonFile, at: string[]): Diagnostic[] {
  built ??= schemas();
  const { localeError } = en();
  const { error } = built[name].safeParse(valueAt(file.data, at), {
    error: (issue) => (issue.input === undefined ? "is required" : localeError(issue)),
  });
  return (error?.issues ?? []).map(({ path, message }) => violation(file, [...at, ...path], message));
}

export function manifestViolations(file: JsonFile): Diagnostic[] {
  return violations("manifest", file, []);
}

export function pluginBodyViolations(file: JsonFile): Diagnostic[] {
  return violations("pluginBody", file, []);
}

/** Where one entry of an index, as it is written, breaks AIR's schema. */
export function entryViolations(kind: ArtifactKind, file: JsonFile, id: string): Diagnostic[] {
  const entry = valueAt(file.data, [id]);
  if (!isRecord(entry)) return [];
  const isStdio = entry.type === undefined ? entry.url === undefined : entry.type === "stdio";
  const found = violations(kind !== "mcp" ? kind : isStdio ? "stdio" : "remote", file, [id]);
  if (!(kind === "mcp" ? /^[$\w[\]-]+$/ : /^[$\w-]+$/).test(id)) {
    found.push(violation(file, [id], "an id may hold only letters, digits, _, - and $"));
  }
  if (kind === "references" && entry.path === undefined && entry.file !== undefined) {
    const hint = 'Rename it to "path". kitbag reads either, but AIR never copies this document.';
    found.push(violation(file, [id, "file"], 'is the old name of "path"', hint));
  }
  return found;
}
