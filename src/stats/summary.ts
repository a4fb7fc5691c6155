import { groupBy, sortedRecord } from "../base/records.js";
import { sumTokens, type Tokens, totalOf } from "../hosts/tokens.js";
import type { Phase } from "../skill/manifest.js";
import type { Request } from "../transcripts/usage.js";
import type { PlacedEvent, Stay } from "./stays.js";
import type { PhaseStats, RunCounts, WorkflowFigures, WorkflowStats } from "./types.js";

interface Use {
  phase: Phase;
  source: string;
  tokens: Tokens;
}

/** Of the workflows to be counted. */
interface History {
  stays: Stay[];
  events: PlacedEvent[];
  requests: Request[];
  now: number;
}

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);

function usesOf({ stays, events, requests }: History): Use[] {
  const ofHosts = requests.flatMap(({ host, time, tokens }) => {
    const stay = stays.find(({ start, end = Infinity }) => start <= time && time < end);
    return stay ? { phase: stay.phase, source: host, tokens } : [];
  });
  // A reviewer keeps no transcript, so these are not among the others.
  const ofReviewers = events.flatMap(({ phase, event }) =>
    "tokens" in event && event.tokens ? { phase, source: "reviewer", tokens: event.tokens } : [],
  );
  return [...ofHosts, ...ofReviewers];
}

function runCounts<Run extends { durationMs: number }>(runs: Run[], hasFailed: (run: Run) => boolean): RunCounts {
  return {
    runs: runs.length,
    failures: runs.filter(hasFailed).length,
    durationMs: sum(runs.map(({ durationMs }) => durationMs)),
  };
}

function figuresOf(stays: Stay[], placed: PlacedEvent[], uses: Use[], now: number): WorkflowFigures {
  const events = placed.map(({ event }) => event);
  const checks = events.filter((event) => event.type === "checks");
  const frontend = events.filter((event) => event.type === "frontend");
  const reviews = events.filter((event) => event.type === "review");
  const tokensOf = (some: Use[]): Tokens | undefined => sumTokens(some.map(({ tokens }) => tokens));
  const bySource = [...groupBy(uses, ({ source }) => source)];
  return {
    // The clock may have been set back.
    workingMs: sum(stays.map(({ start, end = now, waitingMs = 0 }) => Math.max(end - start - waitingMs, 0))),
    waitingMs: sum(stays.map(({ waitingMs = 0 }) => waitingMs)),
    refusals: events.filter(({ type }) => type === "refused").length,
    checks: runCounts(checks, ({ passed }) => !passed),
    frontend: runCounts(frontend, ({ passed }) => !passed),
    reviews: {
      ...runCounts(reviews, ({ outcome }) => outcome === "failed"),
      selfReported: reviews.filter(({ outcome }) => outcome === "self-reported").length,
      findings: sum(reviews.map(({ findings }) => findings)),
    },
    tokens: tokensOf(uses) ?? null,
    tokensBySource: sortedRecord(bySource.map(([source, some]) => [source, tokensOf(some) ?? some[0].tokens])),
  };
}

/** The earlier of two that are equal. Null when none has any. */
function greatest(phases: PhaseStats[], measure: (phase: PhaseStats) => number): Phase | null {
  const most = Math.max(...phases.map(measure));
  return phases.find((phase) => most > 0 && measure(phase) === most)?.phase ?? null;
}

export function summarise(history: History): Omit<WorkflowStats, "diagnostics"> {
  const { stays, events, now } = history;
  const uses = usesOf(history);
  const phases = [...new Set([...stays, ...events].map(({ phase }) => phase))].map((phase) => {
    const isOfPhase = (item: { phase: Phase }): boolean => item.phase === phase;
    return { phase, ...figuresOf(stays.filter(isOfPhase), events.filter(isOfPhase), uses.filter(isOfPhase), now) };
  });
  return {
    workflows: [...new Set([...stays, ...events].map(({ workflow }) => workflow))],
    since: stays[0] ? new Date(stays[0].start).toISOString() : null,
    running: stays.find(({ end }) => end === undefined)?.phase ?? null,
    phases,
    total: figuresOf(stays, events, uses, now),
    slowest: greatest(phases, ({ workingMs }) => workingMs),
    mostTokens: greatest(phases, ({ tokens }) => (tokens ? totalOf(tokens) : 0)),
  };
}
