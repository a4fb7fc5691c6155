import { count, printable } from "../base/text.js";
import { rewrite } from "./recording.js";
import { cutMiddle, wasCut } from "./shorten.js";
import type { Conversation, Digest, Step } from "./types.js";

const LEAST_BUDGET = 1000;
const NOTE_BYTES = 200;

/** The most characters of each kind of text. */
type Caps = Record<"output" | "reply" | "failure" | "input" | "prompt", number>;

/** From the whole text down to the least that still shows a procedure. Outputs go first, the person's words last. */
const LEVELS: Caps[] = [
  [Infinity, Infinity, Infinity, Infinity, Infinity],
  [8000, Infinity, 16_000, Infinity, Infinity],
  [2000, 8000, 4000, 8000, 16_000],
  [600, 2000, 2000, 2000, 8000],
  [200, 800, 1000, 1000, 4000],
  [80, 400, 600, 600, 3000],
  [0, 200, 400, 400, 2000],
  [0, 100, 240, 240, 1000],
  [0, 0, 160, 160, 500],
].map(([output = 0, reply = 0, failure = 0, input = 0, prompt = 0]) => ({ output, reply, failure, input, prompt }));

/** Every line of a step but its first is indented, so that no output can pass for the person's words. */
const labelled = (label: string, text: string): string => `${label}: ${text.replaceAll("\n", "\n    ")}\n`;

/** Empty for a step that these caps leave out. */
function spell(step: Step, caps: Caps): string {
  switch (step.kind) {
    case "skill":
      return labelled("SKILL LOADED", step.name);
    case "text":
      return labelled("TEXT", cutMiddle(step.text, caps.prompt));
    case "prompt":
      return labelled("USER", cutMiddle(step.text, caps.prompt));
    case "reply":
      return caps.reply ? labelled("AGENT", cutMiddle(step.text, caps.reply)) : "";
    case "call": {
      const [label, cap] = step.failed ? ["  FAILED", caps.failure] : ["  OUTPUT", caps.output];
      const result = step.output || step.failed ? labelled(label, cutMiddle(step.output ?? "", cap)) : "";
      return labelled(`CALL ${step.tool.replace(/\s/g, " ")}`, cutMiddle(step.input, caps.input)) + (cap ? result : "");
    }
  }
}

const sizeOf = (texts: string[]): number => texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
const gap = (steps: number): string => `[${count(steps, "step")} left out]\n`;

/** Lower is kept sooner: the person's words, then failures with the calls that follow, then calls that recur. */
function ranksOf(steps: Step[]): number[] {
  const shapeOf = (step: Step): string => (step.kind === "call" ? `${step.tool} ${step.input.split(/\s+/, 2)}` : "");
  const times = new Map<string, number>();
  for (const shape of steps.map(shapeOf)) times.set(shape, (times.get(shape) ?? 0) + 1);
  let sinceFailure = Infinity;
  return steps.map((step) => {
    if (step.kind !== "call") return 0;
    sinceFailure = step.failed ? 0 : sinceFailure + 1;
    if (sinceFailure <= 2) return 1;
    return (times.get(shapeOf(step)) ?? 0) > 1 ? 2 : 3;
  });
}

/** Steps are dropped in runs, so that those which stay still show an order. */
const RUN = 8;

/** Orders runs so that any number of the first are spread evenly, starting with both ends. */
function spread(index: number, length: number): number {
  const run = Math.floor(index / RUN);
  return run === Math.floor((length - 1) / RUN) ? 0 : (run * 0.618_033_988_75) % 1;
}

/** Leaves steps out, evenly over the whole conversation, until the rest fits. */
function thinned(steps: Step[], texts: string[], room: number): { text: string; kept: Set<number> } {
  const ranks = ranksOf(steps);
  // Ranks overlap, or a conversation with very many prompts would keep no command.
  const order = texts
    .flatMap((text, index) => (text ? [{ index, turn: spread(index, texts.length) * 3 ** (ranks[index] ?? 0) }] : []))
    .sort((a, b) => a.turn - b.turn || a.index - b.index);
  function keeping(amount: number): ReturnType<typeof thinned> {
    const indexes = order.slice(0, amount).map(({ index }) => index);
    let [text, next] = ["", 0];
    for (const index of [...indexes.sort((a, b) => a - b), texts.length]) {
      if (texts.slice(next, index).some(Boolean)) text += gap(index - next);
      text += texts[index] ?? "";
      next = index + 1;
    }
    return { text, kept: new Set(indexes) };
  }
  let [fits, tooMany] = [0, Math.min(order.length, room) + 1];
  while (tooMany - fits > 1) {
    const amount = Math.floor((fits + tooMany) / 2);
    if (sizeOf([keeping(amount).text]) <= room) fits = amount;
    else tooMany = amount;
  }
  return keeping(fits);
}

/** The conversation as text for a model: redacted, and then reduced to at most `budget` bytes. */
export function digestOf({ steps: held, redactor, skippedLines, lacksStart }: Conversation, budget: number): Digest {
  if (!(budget >= LEAST_BUDGET)) throw new RangeError(`A digest needs a budget of at least ${LEAST_BUDGET} bytes`);
  const room = budget - NOTE_BYTES;
  const steps = held.map((step) => ({ ...step }));
  // Again, since a value may have been used before the step that showed it to be a secret.
  for (const step of steps) rewrite(step, (text) => printable(redactor.redact(text).replace(/\r\n?/g, "\n")));

  let [whole, texts]: [string[] | undefined, string[]] = [undefined, []];
  for (const caps of LEVELS) {
    texts = steps.map((step) => spell(step, caps));
    whole ??= texts;
    if (sizeOf(texts) <= room) break;
  }
  const thin = sizeOf(texts) > room ? thinned(steps, texts, room) : undefined;
  const kept = texts.map((text, index) => (thin && !thin.kept.has(index) ? "" : text));
  const shortened = kept.filter((text, index) => text && (text !== whole?.[index] || wasCut(text))).length;
  const omitted = kept.filter((text) => !text).length;
  const secretsHidden = redactor.hidden();
  const note = [
    shortened && `Shortened ${count(shortened, "step")}, outputs first.`,
    omitted && `Left out ${count(omitted, "step")} of ${steps.length}.`,
    lacksStart && "Its start is in a file that was not found.",
    skippedLines && `Skipped ${count(skippedLines, "unreadable line")}.`,
    secretsHidden && `Hid ${count(secretsHidden, "secret")}.`,
  ]
    .filter(Boolean)
    .join(" ");
  const text = (thin?.text ?? texts.join("")) + (note && `[${note}]\n`);
  return { text, note };
}
