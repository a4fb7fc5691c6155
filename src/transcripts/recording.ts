import { stripVTControlCharacters } from "node:util";
import type { TranscriptEntry, TranscriptEvent } from "../hosts/transcript-support.js";
import { type DescribedCall, describeCall, withoutCredential } from "./calls.js";
import { cutMiddle, detached } from "./shorten.js";
import type { CallStep, Redactor, Step } from "./types.js";

/** In characters: of all steps together, and of one text until that total is reached. */
const MOST_HELD = { inAll: 16_000_000, inOne: 64_000 };

interface Node {
  parent?: Node;
  group?: string;
  steps: Step[];
}

interface Recording {
  add(entry: TranscriptEntry): void;
  /** Entries held. */
  size(): number;
  liveSteps(): Step[];
}

/** Rewrites each text of a step in place. */
export function rewrite(step: Step, change: (text: string) => string): void {
  if (step.kind === "skill") step.name = change(step.name);
  else if (step.kind !== "call") step.text = change(step.text);
  else {
    step.input = change(step.input);
    step.output &&= change(step.output);
  }
}

/** Gathers a transcript's entries in bounded memory. Each text is redacted whole before any of it is let go. */
export function startRecording(redactor: Redactor): Recording {
  const nodes: Node[] = [];
  const byId = new Map<string, Node>();
  const unanswered = new Map<string, Omit<DescribedCall, "input"> & { step: CallStep; steps: Step[] }>();
  let leaf: Node | undefined;
  let [held, most] = [0, MOST_HELD.inOne];

  function fitted(text: string): string {
    const kept = cutMiddle(text, most);
    held += kept.length;
    return kept;
  }
  const hold = (text: string): string => fitted(detached(redactor.redact(stripVTControlCharacters(text).trim())));

  function record(event: TranscriptEvent, steps: Step[]): void {
    if (event.kind === "call") {
      const { input, ...rest } = describeCall(event, redactor);
      const step: CallStep = { kind: "call", tool: hold(event.tool), input: hold(input), failed: false };
      unanswered.set(event.id, { ...rest, step, steps });
      steps.push(step);
    } else if (event.kind === "result") {
      // By the call's id, since a result may lie off the live branch while its call is on it.
      const call = unanswered.get(event.id);
      if (!call) return;
      unanswered.delete(event.id);
      const skills = event.failed ? [] : call.skills;
      // A skill's text is no part of the conversation, but the output of a command that does more than load it is.
      const isSkillText = skills.length > 0 && !/&&|;/.test(call.step.input);
      const output = call.showsCredentials ? withoutCredential(event.output, redactor) : event.output;
      Object.assign(call.step, { output: isSkillText ? "" : hold(output), failed: event.failed });
      for (const name of skills) record({ kind: "skill", name }, call.steps);
    } else {
      steps.push(event.kind === "skill" ? { ...event, name: hold(event.name) } : { ...event, text: hold(event.text) });
    }
  }

  function takeBack(rewind: NonNullable<TranscriptEntry["rewind"]>): void {
    if ("from" in rewind) leaf = byId.has(rewind.from) ? byId.get(rewind.from)?.parent : leaf;
    else
      for (let left = rewind.prompts; leaf && left > 0; leaf = leaf.parent)
        if (leaf.steps.some(({ kind }) => kind === "prompt")) left--;
  }

  function add({ id, parent, group, rewind, events = [] }: TranscriptEntry): void {
    if (rewind) takeBack(rewind);
    if (id === undefined && events.length === 0) return;
    const steps: Step[] = [];
    for (const event of events) record(event, steps);
    const earlier = id === undefined ? undefined : byId.get(id);
    if (earlier) earlier.steps = steps;
    else {
      // A parent that is missing was on a damaged line.
      leaf = { parent: parent === null ? undefined : (parent && byId.get(parent)) || leaf, group, steps };
      nodes.push(leaf);
      if (id !== undefined) byId.set(id, leaf);
    }
    while (held > MOST_HELD.inAll && most > 32) {
      [held, most] = [0, most / 2];
      for (const node of nodes) for (const step of node.steps) rewrite(step, fitted);
    }
  }

  function liveSteps(): Step[] {
    const live = new Set<Node | string>();
    for (let node = leaf; node; node = node.parent) live.add(node).add(node.group ?? node);
    return nodes.flatMap((node) => (live.has(node.group ?? node) ? node.steps : []));
  }

  return { add, size: () => nodes.length, liveSteps };
}
