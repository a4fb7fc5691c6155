import { isDeepStrictEqual } from "node:util";
import { UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { isSkillId, parseSkillReference } from "./ids.js";
import { CAPABILITIES, type KitbagFields, PHASES, type SkillHeader } from "./manifest.js";
import { MARKS, type Mark, type Marks } from "./marks.js";

export const FIELD_PREFIX = "x-kitbag-";
export const ANY_FIELD_PREFIX = /^x-(kitbag|zirv)-/i;

const MOST_OTHER_IDS = 8;
const MARK_KEYS = Object.keys(MARKS) as Mark[];

const FIELD_KEYS = [
  "schema-version",
  "id",
  "version",
  "name",
  "triggers",
  "phases",
  "required-capabilities",
  "optional-capabilities",
  "required-integrations",
  "external-writes",
  "implicit-activation",
  "dependencies",
  "context-budget-bytes",
  "other-ids",
  ...MARK_KEYS,
] as const;
type FieldKey = (typeof FIELD_KEYS)[number];

/** One of kitbag's fields as a file has it. */
export interface WrittenField {
  /** Without its prefix, and with hyphens. */
  key: string;
  /** The key as the file spells it. */
  spelling: string;
  value: unknown;
  line?: number;
}

/** Checks kitbag's fields for the skill `id`, fills in defaults, and throws on the first that is wrong. */
export function readFields(id: string, written: WrittenField[]): KitbagFields & { name?: string; marks?: Marks } {
  const fields = new Map<string, WrittenField>();
  const refuse = (key: string, problem: string, hint: string, code = "FIELD_INVALID"): never => {
    const field = fields.get(key);
    throw new UserError(code, `${field?.spelling ?? key} ${problem}`, { line: field?.line, hint });
  };

  for (const field of written) {
    const earlier = fields.get(field.key);
    fields.set(field.key, field);
    if (!FIELD_KEYS.some((key) => key === field.key)) {
      const known = FIELD_KEYS.map((key) => (ANY_FIELD_PREFIX.test(field.spelling) ? key : key.replaceAll("-", "_")));
      const hint = didYouMean(field.key, known) ?? `The fields are ${known.join(", ")}.`;
      refuse(field.key, "is not a field that kitbag knows", hint, "FIELD_UNKNOWN");
    }
    if (earlier && !isDeepStrictEqual(earlier.value, field.value)) {
      refuse(field.key, `disagrees with ${earlier.spelling}`, "Keep one of the two.");
    }
  }

  const text = (key: FieldKey): string | undefined => {
    const value = fields.get(key)?.value ?? undefined;
    if (value === undefined) return undefined;
    const items: unknown[] = [value].flat();
    if (items.some((item) => typeof item === "object")) refuse(key, "is not plain text", "Write it as one string.");
    return items.join(",").trim() || undefined;
  };
  const list = (key: FieldKey): string[] => {
    const items = text(key)?.split(",");
    return items ? [...new Set(items.map((item) => item.trim()).filter(Boolean))] : [];
  };
  const listOf = <T extends string>(key: FieldKey, known: readonly T[]): T[] =>
    list(key).map(
      (item) =>
        known.find((name) => name === item) ??
        refuse(key, `has the unknown value "${item}"`, didYouMean(item, known) ?? `Choose from ${known.join(", ")}.`),
    );
  const flag = (key: FieldKey, fallback: boolean): boolean => {
    const value = text(key)?.toLowerCase() ?? String(fallback);
    if (value !== "true" && value !== "false") refuse(key, `is "${value}"`, 'Write "true" or "false".');
    return value === "true";
  };
  const wholeNumber = (key: FieldKey): number | undefined => {
    const value = text(key);
    if (value === undefined) return undefined;
    return /^[1-9]\d{0,14}$/.test(value) ? Number(value) : refuse(key, `is "${value}"`, "Write a whole number from 1.");
  };

  if ((wholeNumber("schema-version") ?? 1) !== 1) refuse("schema-version", "is newer than 1", "Upgrade kitbag.");
  if ((text("id") ?? id) !== id)
    refuse("id", `is not "${id}"`, "A skill's id is its folder or file name; drop the key.");

  const otherIds = list("other-ids").filter((other) => other !== id);
  const badId = otherIds.find((other) => !isSkillId(other));
  if (badId) refuse("other-ids", `has "${badId}", which cannot be an id`, "Write plain ids, with no scope or version.");
  if (otherIds.length > MOST_OTHER_IDS)
    refuse("other-ids", `has more than ${MOST_OTHER_IDS} ids`, "Put words to search by in triggers.");

  const marks = MARK_KEYS.filter((key) => fields.has(key)).flatMap((key): [Mark, string][] => {
    const value = text(key);
    if (value === undefined) return [];
    const { form, example } = MARKS[key];
    return form.test(value)
      ? [[key, value]]
      : refuse(key, `is not of the form "${example}"`, "Mend it, or delete the line to adopt the skill.");
  });

  const result = {
    name: text("name"),
    version: wholeNumber("version") ?? 1,
    triggers: list("triggers"),
    phases: listOf("phases", PHASES),
    requiredCapabilities: listOf("required-capabilities", CAPABILITIES),
    optionalCapabilities: listOf("optional-capabilities", CAPABILITIES),
    requiredIntegrations: list("required-integrations"),
    externalWrites: flag("external-writes", false),
    implicitActivation: flag("implicit-activation", true),
    dependencies: list("dependencies"),
    contextBudgetBytes: wholeNumber("context-budget-bytes"),
    ...(otherIds.length > 0 && { otherIds }),
    ...(marks.length > 0 && { marks: Object.fromEntries(marks) }),
  };

  const twice = result.optionalCapabilities.find((capability) => result.requiredCapabilities.includes(capability));
  if (twice) refuse("optional-capabilities", `repeats the required ${twice}`, "Keep it in one of the two lists.");
  if (result.dependencies.some((dependency) => parseSkillReference(dependency).name === id)) {
    refuse("dependencies", "names the skill itself", `Remove "${id}" from the list.`);
  }
  if (result.externalWrites && result.requiredIntegrations.length === 0) {
    const hint = "Name the server that it writes to in required-integrations.";
    refuse("external-writes", "is true, but the skill requires no integration", hint, "EXTERNAL_WRITES_UNBOUND");
  }
  return result;
}

/** The `metadata` entries that `readFields` turns back into this header. Defaults and marks are left out. */
export function fieldEntries(header: SkillHeader): [string, string][] {
  const values: Partial<Record<FieldKey, string | false>> = {
    name: header.name !== header.id && header.name,
    version: header.version !== 1 && String(header.version),
    triggers: header.triggers.join(", "),
    phases: header.phases.join(", "),
    "required-capabilities": header.requiredCapabilities.join(", "),
    "optional-capabilities": header.optionalCapabilities.join(", "),
    "required-integrations": header.requiredIntegrations.join(", "),
    "external-writes": header.externalWrites && "true",
    "implicit-activation": !header.implicitActivation && "false",
    dependencies: header.dependencies.join(", "),
    "context-budget-bytes": header.contextBudgetBytes?.toString(),
    "other-ids": header.otherIds?.join(", "),
  };
  return prefixed(values);
}

export function markEntries({ marks = {} }: SkillHeader): [string, string][] {
  return prefixed(marks);
}

function prefixed(values: Partial<Record<FieldKey, string | false>>): [string, string][] {
  return Object.entries(values)
    .filter(([, value]) => value)
    .map(([key, value]) => [FIELD_PREFIX + key, String(value)]);
}
