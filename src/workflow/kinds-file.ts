// A project's own kinds, in .kitbag/workflows.toml.
import * as z from "zod/mini";
import { UserError } from "../base/errors.js";
import { decodeText, readBytes } from "../base/files.js";
import { didYouMean } from "../base/nearest.js";
import { isRecord } from "../base/records.js";
import { parseWith } from "../base/schema.js";
import { shorten } from "../base/text.js";
import { parseToml } from "../base/toml.js";
import { PHASES } from "../skill/manifest.js";
import { type Keys, lineOf } from "../verify/toml-line.js";
import { COMPLEXITIES, RISKS } from "./classify/levels.js";
import type { StepDefinition, WorkflowKind } from "./kinds.js";
import { BUILT_IN_KINDS, builtInStep, USUAL_GATES } from "./kinds.js";
import { DOCUMENTS, GATE_NAMES } from "./stored.js";

const MOST_BYTES = 64 * 1024;
const CODE = "KINDS_INVALID";

const word = <T extends z.ZodMiniType<string, string>>(schema: T) =>
  z.pipe(z.string().check(z.trim(), z.toLowerCase()), schema);

// These reach a model's prompt and the commands that kitbag suggests, so they are single plain words.
const id = word(
  z.string().check(z.regex(/^[a-z][a-z0-9-]{0,39}$/, "Expected a letter from a to z, then up to 39 more, digits or -")),
);
const skill = z.string().check(z.regex(/^[\p{L}\p{N}@][\p{L}\p{N}@/._-]{0,199}$/u, "Expected a skill's id"));
const tables = z.array(z.unknown(), "Expected a list of tables").check(z.minLength(1, "Expected at least one"));

const FILE = z.object({ schema_version: z.literal([1, "1"], "Expected 1"), kinds: z.optional(tables) });
const KIND = z.object({ id, steps: tables });
const STEP = z.object({
  id,
  phase: z.optional(word(z.enum(PHASES))),
  skills: z.optional(z.array(skill)),
  document: z.optional(word(z.enum(DOCUMENTS))),
  gates: z.optional(z.array(word(z.enum(GATE_NAMES)))),
  when: z.optional(z.unknown()),
});
const WHEN = z.object({ complexity: z.optional(word(z.enum(COMPLEXITIES))), risk: z.optional(word(z.enum(RISKS))) });

const FIXES = {
  schema_version: "Start the file with: schema_version = 1",
  kinds: "Start each kind with the line [[kinds]].",
  steps: "Start each step with the line [[kinds.steps]].",
  id: 'For example: id = "hotfix"',
  phase: 'For example: phase = "test"',
  skills: 'For example: skills = ["testing"]',
  document: 'For example: document = "plan"',
  gates: 'For example: gates = ["checks"]',
  when: 'For example: when = { risk = "medium" }',
  complexity: 'For example: complexity = "bounded"',
  risk: 'For example: risk = "medium"',
};

interface Source {
  refuse(at: Keys, message: string, hint: string): never;
  /** Checks one table, key by key, so that each fault has its own line and its own fix. */
  table<T extends z.ZodMiniObject<Record<string, z.ZodMiniType>>>(schema: T, value: unknown, at: Keys): z.infer<T>;
}

function sourceOf(text: string, path: string): Source {
  const fixOf = (key: unknown): string => FIXES[key as keyof typeof FIXES];
  const refuse: Source["refuse"] = (at, message, hint) => {
    throw new UserError(CODE, message, { path, line: (at.length > 0 && lineOf(text, path, at)) || 1, hint });
  };
  return {
    refuse,
    table(schema, value, at) {
      const name = at.findLast((key) => typeof key === "string");
      if (!isRecord(value)) return refuse(at, `${name}: Expected a table`, fixOf(name));
      const known = Object.keys(schema.shape);
      for (const key of Object.keys(value).filter((key) => !known.includes(key))) {
        const shown = shorten(key, 40);
        refuse(
          [...at, key],
          `Unknown key "${shown}"`,
          didYouMean(shown, known) ?? `The keys here are ${known.join(", ")}.`,
        );
      }
      for (const [key, field] of Object.entries(schema.shape)) {
        if (field.safeParse(value[key]).success) continue;
        if (value[key] === undefined) refuse(at, `${key} is missing`, fixOf(key));
        const line = (): number | undefined => lineOf(text, path, [...at, key]);
        parseWith(field, value[key], { code: CODE, path, hint: fixOf(key), at: [key], lineOf: line });
      }
      return schema.parse(value);
    },
  };
}

function readStep(source: Source, value: unknown, at: Keys): StepDefinition {
  const { id, ...own } = source.table(STEP, value, at);
  const usual = builtInStep(id);
  const phase =
    own.phase ??
    usual?.phase ??
    PHASES.find((phase) => phase === id) ??
    source.refuse(at, `The step ${id} has no phase`, `Add phase = "…", with one of ${PHASES.join(", ")}.`);
  const when = own.when === undefined ? undefined : source.table(WHEN, own.when, [...at, "when"]);
  if (when && !when.complexity && !when.risk) source.refuse([...at, "when"], "when names no condition", FIXES.when);
  const like = usual?.phase === phase ? usual : undefined;
  const {
    skills = like?.skills ?? [],
    document = like?.document,
    gates = like?.gates ?? USUAL_GATES[phase] ?? [],
  } = own;
  return { id, phase, skills, document, gates, when };
}

function readKind(source: Source, value: unknown, at: Keys): WorkflowKind {
  const { id, steps: values } = source.table(KIND, value, at);
  if (Object.hasOwn(BUILT_IN_KINDS, id))
    source.refuse([...at, "id"], `${id} is a built-in kind, which no project can change`, "Give yours another id.");
  const steps = values.map((step, index) => readStep(source, step, [...at, "steps", index]));
  for (const [index, step] of steps.entries()) {
    for (const key of ["id", "document"] as const) {
      if (step[key] && steps.findIndex((other) => other[key] === step[key]) < index)
        source.refuse([...at, "steps", index, key], `Two steps have the ${key} "${step[key]}"`, "Change one of them.");
    }
  }
  if (steps.every(({ when }) => when))
    source.refuse(at, `Every step of ${id} has a condition, so it might have none`, "Take `when` off one of them.");
  return { id, steps };
}

export function readKindsFile(path: string): WorkflowKind[] {
  const text = decodeText(readBytes(path, MOST_BYTES), path);
  const [data, source] = [parseToml(text, path), sourceOf(text, path)];
  if (Object.keys(data).length === 0) return [];
  const version = data.schema_version;
  if (typeof version === "number" && version > 1)
    source.refuse(["schema_version"], `The file has schema_version ${version}; this kitbag reads 1`, "Upgrade kitbag.");
  const kinds = (source.table(FILE, data, []).kinds ?? []).map((kind, at) => readKind(source, kind, ["kinds", at]));
  for (const [index, { id }] of kinds.entries()) {
    if (kinds.findIndex((other) => other.id === id) < index)
      source.refuse(["kinds", index, "id"], `Two kinds have the id "${id}"`, "Rename one of them.");
  }
  return kinds;
}
