import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { isRecord, sortedRecord, valueAt } from "../base/records.js";
import { ANY_FIELD_PREFIX, readFields, type WrittenField } from "./fields.js";
import { firstParagraph } from "./first-paragraph.js";
import { GUARDED_KEY, type MarkdownDocument } from "./front-matter.js";
import type { Manifest } from "./manifest.js";

export const SPEC_KEYS = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];
export const HIDING_KEY = "disable-model-invocation";

/** The spec allows only strings in `metadata`. A plain list reads best with commas; anything else becomes JSON. */
function asText(value: unknown): string {
  if (typeof value === "string") return value;
  if (value == null) return "";
  const isPlainList = Array.isArray(value) && value.every((item) => typeof item === "string" && !item.includes(","));
  return isPlainList ? value.join(", ") : JSON.stringify(value);
}

function optionalText(value: unknown): string | undefined {
  return asText(value).trim() || undefined;
}

/** Spaces and commas separate tools, except within brackets: `Bash(git add:*)` is one. */
export function readAllowedTools(value: unknown): string[] {
  if (value === undefined) return [];
  const text = Array.isArray(value) ? value.map(asText).join(" ") : asText(value);
  const tools = [""];
  let depth = 0;
  for (const character of text) {
    if (character === "(") depth++;
    else if (character === ")" && depth > 0) depth--;
    if (depth === 0 && /[\s,]/.test(character)) tools.push("");
    else tools[tools.length - 1] += character;
  }
  return tools.map((tool) => tool.trim()).filter(Boolean);
}

/** Wrong indentation can leave valid YAML in which a gate or the hiding key sits where nothing reads it. */
function refuseMisplacedKeys(document: MarkdownDocument, value: unknown, parents: string[] = []): void {
  if (typeof value !== "object" || value === null) return;
  const inMetadata = parents.length === 1 && parents[0] === "metadata";
  for (const [key, child] of Object.entries(value)) {
    const isField = ANY_FIELD_PREFIX.test(key);
    if ((isField && !inMetadata) || (key === HIDING_KEY && parents.length > 0 && !inMetadata)) {
      throw new UserError("FIELD_MISPLACED", `${key} has no effect where it stands`, {
        line: document.lineOf(key),
        hint: isField ? "Indent it directly under `metadata:`." : "Move it to the top level of the front matter.",
      });
    }
    // YAML's merge key lifts these to the top level for some hosts, where nobody would have reviewed them.
    if (parents[0] === "<<" && (key === "hooks" || key === "allowed-tools")) {
      throw new UserError("FIELD_MISPLACED", `${key} stands under <<, which hosts read differently`, {
        line: document.lineOf("<<"),
        hint: "Move it to the top level of the front matter.",
      });
    }
    refuseMisplacedKeys(document, child, [...parents, key]);
  }
}

/** The same damage can also fold such a key into the text of the value above it, and a no-break space renames it. */
function refuseSwallowedKeys(document: MarkdownDocument): void {
  if (!GUARDED_KEY.test(document.frontMatter ?? "")) return;
  const written = /^[\t\p{Zs}]*(?:- )?(disable-model-invocation|x-(?:kitbag|zirv)-[\w-]+)[\t\p{Zs}]*[:=]/gimu;
  for (const [, key = ""] of document.frontMatter?.matchAll(written) ?? []) {
    if (Object.hasOwn(document.data, key) || valueAt(document.data, ["metadata", key]) !== undefined) continue;
    throw new UserError("FIELD_MISPLACED", `${key} is read as part of another key or value`, {
      line: document.lineOf(key),
      hint: "Indent it with plain spaces, and write it as `key: value`.",
    });
  }
}

function hides(value: unknown, line: number | undefined): boolean {
  const text = asText(value);
  if (/^(true|yes|on|1)$/i.test(text)) return true;
  if (/^(false|no|off|0)$/i.test(text)) return false;
  throw new UserError("FIELD_INVALID", `${HIDING_KEY} is "${text}"`, { line, hint: "Write true or false." });
}

function isHidden({ data, lineOf }: MarkdownDocument): boolean {
  const nested = valueAt(data, ["metadata", HIDING_KEY]);
  return (
    (data[HIDING_KEY] != null && hides(data[HIDING_KEY], lineOf(HIDING_KEY))) ||
    (nested != null && hides(nested, lineOf(HIDING_KEY, "metadata")))
  );
}

/** Keys outside the spec join `metadata`, so that they count in the hash and survive an export. */
function foreignMetadata(data: Record<string, unknown>): Record<string, string> {
  const own = isRecord(data.metadata) ? Object.entries(data.metadata) : [];
  const metadata = new Map(own.filter(([key]) => !ANY_FIELD_PREFIX.test(key)).map(([key, v]) => [key, asText(v)]));
  for (const [key, value] of Object.entries(data)) {
    const isOddMetadata = key === "metadata" && value != null && !isRecord(value);
    if (!isOddMetadata && (SPEC_KEYS.includes(key) || key === HIDING_KEY)) continue;
    const text = asText(value);
    metadata.set((metadata.get(key) ?? text) === text ? key : `top-level.${key}`, text);
  }
  metadata.delete(HIDING_KEY);
  return sortedRecord(metadata);
}

export function manifestFromMarkdown(
  id: string,
  document: MarkdownDocument,
  listedDescription?: string,
): { manifest: Manifest; diagnostics: Diagnostic[] } {
  const { data } = document;
  refuseMisplacedKeys(document, data);
  refuseSwallowedKeys(document);
  const written: WrittenField[] = Object.entries(isRecord(data.metadata) ? data.metadata : {})
    .filter(([key]) => ANY_FIELD_PREFIX.test(key))
    .map(([key, value]) => ({
      key: key.replace(ANY_FIELD_PREFIX, ""),
      spelling: key,
      value,
      line: document.lineOf(key, "metadata"),
    }));
  const fields = readFields(id, written);

  const diagnostics = [...document.diagnostics];
  const instructions = document.body.trim();
  // An index's description must not make a skill of an empty file.
  const declared = optionalText(data.description) ?? (instructions ? optionalText(listedDescription) : undefined);
  const description = declared ?? firstParagraph(instructions);
  const hint = "Add front matter with a `description` that says when to use the skill.";
  if (!description) throw new UserError("SKILL_EMPTY", "The skill has neither description nor instructions", { hint });
  if (!declared) {
    const missing = document.frontMatter === undefined ? "no front matter" : "no description";
    diagnostics.push(
      warning("DESCRIPTION_MISSING", `${id} has ${missing}; its first paragraph serves`, { line: 1, hint }),
    );
  }

  const manifest: Manifest = {
    id,
    ...fields,
    name: fields.name ?? optionalText(data.name) ?? id,
    description,
    license: optionalText(data.license),
    compatibility: optionalText(data.compatibility),
    allowedTools: readAllowedTools(data["allowed-tools"]),
    metadata: foreignMetadata(data),
    implicitActivation: !isHidden(document) && fields.implicitActivation,
    instructions,
  };
  return { manifest, diagnostics };
}
