// A project's own kinds, in .kitbag/workflows.toml.
import * as z from "zod/mini";
import { isRecord } from "../base/records.js";
import { parseWith } from "../base/schema.js";
import { PHASES } from "../skill/manifest.js";
import { openTomlFile, refuseUnknownKeys, type TomlFile } from "../verify/toml-file.js";
import type { Keys } from "../verify/toml-line.js";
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

const fixOf = (key: unknown): string => FIXES[key as keyof typeof FIXES];

/** Checks one table, key by key, so that each fault has its own line and its own fix. */
function readTable<T extends z.ZodMiniObject<Record<string, z.ZodMiniType>>>(
  file: TomlFile,
  schema: T,
  value: unknown,
  at: Keys,
): z.infer<T> {
  const name = at.findLast((key) => typeof key === "string");
  if (!isRecord(value)) return file.refuse(at, `${name}: Expected a table`, fixOf(name));
  refuseUnknownKeys(file, value, Object.keys(schema.shape), at);
  for (const [key, field] of Object.entries(schema.shape)) {
    if (field.safeParse(value[key]).success) continue;
    if (value[key] === undefined) file.refuse(at, `${key} is missing`, fixOf(key));
    const lineOf = (): number => file.lineOf([...at, key]);
    parseWith(field, value[key], { code: CODE, path: file.path, hint: fixOf(key), at: [key], lineOf });
  }
  return schema.parse(value);
}

function readStep(file: TomlFile, value: unknown, at: Keys): StepDefinition {
  const { id, ...own } = readTable(file, STEP, value, at);
  const usual = builtInStep(id);
  const phase =
    own.phase ??
    usual?.phase ??
    PHASES.find((phase) => phase === id) ??
    file.refuse(at, `The step ${id} has no phase`, `Add phase = "…", with one of ${PHASES.join(", ")}.`);
  const when = own.when === undefined ? undefined : readTable(file, WHEN, own.when, [...at, "when"]);
  if (when && !when.complexity && !when.risk) file.refuse([...at, "when"], "when names no condition", FIXES.when);
  const like = usual?.phase === phase ? usual : undefined;
  const {
    skills = like?.skills ?? [],
    document = like?.document,
    gates = like?.gates ?? USUAL_GATES[phase] ?? [],
  } = own;
  return { id, phase, skills, document, gates, when };
}

function readKind(file: TomlFile, value: unknown, at: Keys): WorkflowKind {
  const { id, steps: values } = readTable(file, KIND, value, at);
  if (Object.hasOwn(BUILT_IN_KINDS, id))
    file.refuse([...at, "id"], `${id} is a built-in kind, which no project can change`, "Give yours another id.");
  const steps = values.map((step, index) => readStep(file, step, [...at, "steps", index]));
  for (const [index, step] of steps.entries()) {
    for (const key of ["id", "document"] as const) {
      if (step[key] && steps.findIndex((other) => other[key] === step[key]) < index)
        file.refuse([...at, "steps", index, key], `Two steps have the ${key} "${step[key]}"`, "Change one of them.");
    }
  }
  if (steps.every(({ when }) => when))
    file.refuse(at, `Every step of ${id} has a condition, so it might have none`, "Take `when` off one of them.");
  return { id, steps };
}

export function readKindsFile(path: string): WorkflowKind[] {
  const file = openTomlFile(path, { code: CODE, mostBytes: MOST_BYTES });
  if (Object.keys(file.data).length === 0) return [];
  const kinds = (readTable(file, FILE, file.data, []).kinds ?? []).map((kind, at) =>
    readKind(file, kind, ["kinds", at]),
  );
  for (const [index, { id }] of kinds.entries()) {
    if (kinds.findIndex((other) => other.id === id) < index)
      file.refuse(["kinds", index, "id"], `Two kinds have the id "${id}"`, "Rename one of them.");
  }
  return kinds;
}
