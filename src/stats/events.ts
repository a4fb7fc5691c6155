// All that is recorded. Every value is a number, a boolean, a word from a closed set or a workflow's id, so nothing
// can hold a prompt, code, a diff, a command's output or a reply. A project names its own kinds and steps: they stay out.

import * as z from "zod/mini";
import { WORKFLOW_ID } from "../evidence/workflow-files.js";
import { PHASES } from "../skill/manifest.js";

const amount = z.int().check(z.gte(0));
const workflow = z.string().check(z.regex(WORKFLOW_ID));
const phase = z.enum(PHASES);
const tokens = z.object({ input: amount, cacheRead: amount, cacheWrite: amount, output: amount });

export const EVENT = z.discriminatedUnion("type", [
  // The workflow now stands at a step: it was started, advanced or resumed.
  z.object({ type: z.literal("entered"), workflow, phase }),
  // Its clock stops, until it next enters a step.
  z.object({ type: z.literal("stopped"), workflow, reason: z.enum(["parked", "completed", "closed"]) }),
  // `advance` or `approve` was refused by the gate of a step of this phase.
  z.object({ type: z.literal("refused"), workflow, phase }),
  // `waitedMs` is the time since the document was last saved.
  z.object({ type: z.literal("approved"), workflow, phase, waitedMs: amount }),
  // It names no workflow, since `verify` knows of none. It counts for the step that was under way.
  z.object({ type: z.literal("checks"), passed: z.boolean(), durationMs: amount }),
  // One run of a `frontend` command. Like `checks`, it counts for the step that was under way.
  z.object({
    type: z.literal("frontend"),
    job: z.enum(["check", "render", "review"]),
    passed: z.boolean(),
    durationMs: amount,
    tokens: z.optional(tokens),
  }),
  // `failed` means that no reply came or that it was refused. `tokens` are the reviewer's, as its host reported them.
  z.object({
    type: z.literal("review"),
    workflow,
    outcome: z.enum(["reviewed", "self-reported", "failed"]),
    findings: amount,
    durationMs: amount,
    tokens: z.optional(tokens),
  }),
]);

export type StatsEvent = z.infer<typeof EVENT>;

/** Each line carries it, since lines from different releases share a file. */
export const EVENT_FORMAT = 1;

const LAST_DATE = 8.64e15;

/** One line of the log. `time` is in milliseconds since 1970. */
export const RECORD = z.object({ format: z.literal(EVENT_FORMAT), time: amount.check(z.lte(LAST_DATE)), event: EVENT });

export type StatsRecord = z.infer<typeof RECORD>;
