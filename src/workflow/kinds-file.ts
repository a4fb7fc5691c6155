// A project's own kinds, in .kitbag/workflows.toml.
import { isRecord } from "../base/records.js";
import { PHASES } from "../skill/manifest.js";
import { type Field, openTomlFile, readEntries, readTable, refuseRepeats, type TomlFile } from "../verify/toml-file.js";
import type { Keys } from "../verify/toml-line.js";
import { COMPLEXITIES, RISKS } from "./classify/levels.js";
import { BUILT_IN_KINDS, builtInStep, type StepDefinition, USUAL_GATES, type WorkflowKind } from "./kinds.js";
import { DOCUMENTS, GATE_NAMES } from "./stored.js";

const MOST = { bytes: 64 * 1024, kinds: 100 };

type Unchecked = Record<string, unknown>;
type KindEntry = { id: string; steps: Unchecked[] };
type StepEntry = Partial<Omit<StepDefinition, "when">> & { id: string; when?: Unchecked };
type Condition = NonNullable<StepDefinition["when"]>;

function lowerCased(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(lowerCased);
  return typeof value === "string" ? value.trim().toLowerCase() : value;
}

const fitting = (pattern: RegExp) => (value: unknown) => typeof value === "string" && pattern.test(value);
const among = (words: readonly unknown[]) => (value: unknown) => words.includes(value);
const each = (isValid: Field["isValid"]) => (value: unknown) => Array.isArray(value) && value.every(isValid);

function oneOf(words: readonly string[], example: string): Field {
  return { tidy: lowerCased, isValid: among(words), expected: `one of ${words.join(", ")}`, example };
}

// Ids reach a model's prompt and the commands that kitbag suggests, so they are single plain words.
const ID: Field = {
  tidy: lowerCased,
  isValid: fitting(/^[a-z][a-z0-9-]{0,39}$/),
  expected: "a letter from a to z, then up to 39 more, digits or -",
  example: '"hotfix"',
  required: true,
};

const KIND: Record<keyof KindEntry, Field> = {
  id: ID,
  steps: {
    isValid: (value) => Array.isArray(value) && value.length > 0 && value.every(isRecord),
    expected: "a list of tables, such as those that start with the line [[kinds.steps]]",
    example: '[{ id = "implement" }, { id = "verify" }]',
    required: true,
  },
};

const STEP: Record<keyof StepEntry, Field> = {
  id: { ...ID, example: '"implement"' },
  phase: oneOf(PHASES, '"test"'),
  skills: {
    isValid: each(fitting(/^[\p{L}\p{N}@][\p{L}\p{N}@/._-]{0,199}$/u)),
    expected: "a list of skill ids",
    example: '["testing"]',
  },
  document: oneOf(DOCUMENTS, '"plan"'),
  gates: {
    tidy: lowerCased,
    isValid: each(among(GATE_NAMES)),
    expected: `a list of any of ${GATE_NAMES.join(", ")}`,
    example: '["checks"]',
  },
  when: {
    isValid: (value) => isRecord(value) && Object.keys(value).length > 0,
    expected: "a table with complexity, risk or both",
    example: '{ risk = "medium" }',
  },
};

const CONDITION: Record<keyof Condition, Field> = {
  complexity: oneOf(COMPLEXITIES, '"bounded"'),
  risk: oneOf(RISKS, '"medium"'),
};

function readStep(file: TomlFile, table: Unchecked, at: Keys): StepDefinition {
  const { id, ...own } = readTable<StepEntry>(file, table, at, { noun: "step", fields: STEP });
  const usual = builtInStep(id);
  const phase =
    own.phase ??
    usual?.phase ??
    PHASES.find((phase) => phase === id) ??
    file.refuse(at, `The step ${id} has no phase`, `Add phase = "…", with one of ${PHASES.join(", ")}.`);
  const like = usual?.phase === phase ? usual : undefined;
  return {
    id,
    phase,
    skills: own.skills ?? like?.skills ?? [],
    document: own.document ?? like?.document,
    gates: own.gates ?? like?.gates ?? USUAL_GATES[phase] ?? [],
    when: own.when && readTable<Condition>(file, own.when, [...at, "when"], { noun: "condition", fields: CONDITION }),
  };
}

function readKind(file: TomlFile, { id, steps: tables }: KindEntry, at: Keys): WorkflowKind {
  if (Object.hasOwn(BUILT_IN_KINDS, id))
    file.refuse([...at, "id"], `${id} is a built-in kind, which no project can change`, "Give yours another id.");
  const steps = tables.map((table, index) => readStep(file, table, [...at, "steps", index]));
  for (const key of ["id", "document"] as const) refuseRepeats(file, steps, [...at, "steps"], key);
  if (steps.every(({ when }) => when))
    file.refuse(at, `Every step of ${id} has a condition, so it might have none`, "Take `when` off one of them.");
  return { id, steps };
}

export function readKindsFile(path: string): WorkflowKind[] {
  const file = openTomlFile(path, { code: "KINDS_INVALID", mostBytes: MOST.bytes });
  if (Object.keys(file.data).length === 0) return [];
  const list = { noun: "kind", fields: KIND, most: MOST.kinds, ifTooMany: "Remove those that are not used." };
  const entries = readEntries<KindEntry>(file, list);
  refuseRepeats(file, entries, ["kinds"], "id");
  return entries.map((entry, index) => readKind(file, entry, ["kinds", index]));
}
