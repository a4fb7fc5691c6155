// Generators and formatters rewrite files with the same bytes. Afterwards that looks just like an edit that was put
// back, which the check may have read. What tells them apart is that a check's own writing comes again.

import type { TreeWatch } from "../evidence/fingerprint.js";
import { keep, readKept } from "../evidence/kept.js";
import { notRun, type Run, runOne } from "./run-one.js";
import type { Check, CheckOutcome } from "./types.js";

interface Outcomes {
  checks: CheckOutcome[];
  /** The files that spoil the run: they differ at its end, or were put back and are no check's own writing. */
  touched: string[];
}

type FilesByCheck = Map<string, string[]>;

interface Round {
  outcomes: CheckOutcome[];
  /** What differs from the start of the run. */
  changed: string[];
  touchedBy: FilesByCheck;
}

/** One at a time, since they share a tree. A failure does not stop the rest, so that one run shows all that is wrong. */
async function runRound(run: Run, watch: TreeWatch, checks: Check[], again?: FilesByCheck): Promise<Round> {
  const round: Round = { outcomes: [], changed: [], touchedBy: new Map() };
  for (const [index, check] of checks.entries()) {
    if (run.signal.aborted) {
      round.outcomes.push(notRun(check));
      continue;
    }
    run.onEvent?.({ type: "started", check, number: index + 1, total: checks.length, againFor: again?.get(check.id) });
    const result = await runOne(run, check);
    run.onEvent?.({ type: "finished", result });
    const { changed, restored } = await watch.touched();
    round.outcomes.push(result);
    round.touchedBy.set(check.id, [...changed, ...restored]);
    round.changed = changed;
  }
  return round;
}

const isSound = ({ outcomes, changed }: Round): boolean =>
  changed.length === 0 && outcomes.every(({ status }) => status === "passed");

/** Leaves out the checks that touched nothing else. */
function touchedBeyond({ touchedBy }: Round, ...expected: FilesByCheck[]): FilesByCheck {
  const others = [...touchedBy].map(([id, paths]): [string, string[]] => {
    const own = new Set(expected.flatMap((files) => files.get(id) ?? []));
    return [id, paths.filter((path) => !own.has(path))];
  });
  return new Map(others.filter(([, paths]) => paths.length > 0));
}

/**
 * A check during which files were written and put back runs again, and counts if it then touches no others. What it
 * touched both times is kept under `checksHash` as its own writing, so that later runs need no second round.
 */
export async function runAll(run: Run, watch: TreeWatch, checks: Check[], checksHash: string): Promise<Outcomes> {
  const rewrites = readKept<FilesByCheck>(run.workspace, "rewrites", checksHash) ?? new Map();
  const first = await runRound(run, watch, checks);
  const doubted = touchedBeyond(first, rewrites);
  if (!isSound(first) || doubted.size === 0) return { checks: first.outcomes, touched: first.changed };

  const repeated = checks.filter(({ id }) => doubted.has(id));
  const second = await runRound(run, watch, repeated, doubted);
  const outcomes = first.outcomes.map((outcome) => second.outcomes.find(({ id }) => id === outcome.id) ?? outcome);
  if (!isSound(second)) return { checks: outcomes, touched: second.changed };
  const strays = new Set([...touchedBeyond(second, rewrites, doubted).values()].flat());
  if (strays.size === 0) await keep(run.workspace, "rewrites", checksHash, new Map([...rewrites, ...second.touchedBy]));
  return { checks: outcomes, touched: [...strays] };
}
