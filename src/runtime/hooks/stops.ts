import { joined, type Reply } from "./reply.js";

const MAX_BLOCKS = 8;

export interface Stops {
  /** Whether the agent is working because a hook sent it back. */
  isActive(): boolean;
  /** What to send the agent back with, if a `Stop` hook wants that. */
  reasonToGoOn(reply: Reply, report: (problem: string) => void): string | undefined;
  reset(): void;
}

/** Counts blocked stops in a row, so that a body which always blocks cannot keep a model working for ever. */
export function countStops(): Stops {
  let blocks = 0;
  return {
    isActive: () => blocks > 0,
    reasonToGoOn({ deny, halt, context }, report) {
      blocks = deny && !halt ? blocks + 1 : 0;
      if (blocks <= MAX_BLOCKS) return blocks > 0 ? joined(deny, context) : undefined;
      report(`kitbag: a Stop hook blocked ${MAX_BLOCKS} times in a row, so the agent stops now`);
      blocks = 0;
      return undefined;
    },
    reset() {
      blocks = 0;
    },
  };
}
