// The second pass: a closer look at the few documents that lead after the first.
import { FULL_WEIGHT, findPosting, PLACE_MASK, PLACE_SHIFT, PLACES } from "./posting.js";
import { type Address, type FoundTerm, SCORE_SCALE } from "./search.js";

const RIVALS = 10;
const CONTRAST_WORTH = 0.4;
/** Of the best score, for a skill whose whole name is in the task. */
const NAME_WORTH = 0.2;

export interface Hit {
  term: FoundTerm;
  place: number;
  /** From 0 to 1. */
  weight: number;
}

export interface Candidate extends Address {
  hits: Hit[];
  /** The share of its name's words that the task has. */
  nameShare: number;
  score: number;
}

function candidateAt({ sheet, document }: Address, terms: FoundTerm[]): Candidate {
  const hits: Hit[] = [];
  let nameShare = 0;
  sheet.postings.forEach((postings, at) => {
    const posting = postings.length > 0 ? findPosting(postings, document) : 0;
    const term = terms[at];
    const place = (posting >> PLACE_SHIFT) & PLACE_MASK;
    if (place === PLACES.nowhere || !term) return;
    hits.push({ term, place, weight: (posting & FULL_WEIGHT) / FULL_WEIGHT });
    if (term.kind === "word" && place >= PLACES.name) nameShare += 1 / (place - PLACES.name + 1);
  });
  return {
    sheet,
    document,
    hits,
    nameShare: Math.min(nameShare, 1),
    score: (sheet.scores[document] ?? 0) / SCORE_SCALE,
  };
}

/** What all the leaders share, such as a product's name, cannot tell them apart; what few of them have can. */
function rewardContrast(candidates: Candidate[]): void {
  const cutoff = candidates.map(({ score }) => score).sort((a, b) => b - a)[RIVALS - 1] ?? 0;
  const rivals = candidates.filter(({ score }) => score >= cutoff);
  const shared = new Map<FoundTerm, number>();
  for (const { hits } of rivals) {
    // Whole numbers, whose sum is the same in any order.
    for (const { term, weight } of hits) shared.set(term, (shared.get(term) ?? 0) + Math.round(weight * FULL_WEIGHT));
  }
  for (const candidate of candidates) {
    for (const { term, weight } of candidate.hits) {
      if (term.kind !== "word") continue;
      const contrast = Math.log((rivals.length + 1) / ((shared.get(term) ?? 0) / FULL_WEIGHT + 0.5));
      candidate.score += CONTRAST_WORTH * term.weight * contrast * weight;
    }
  }
}

export function examine(addresses: Address[], terms: FoundTerm[]): Candidate[] {
  const candidates = addresses.map((address) => candidateAt(address, terms));
  rewardContrast(candidates);
  const best = candidates.reduce((most, { score }) => Math.max(most, score), 0);
  for (const candidate of candidates) candidate.score += NAME_WORTH * best * candidate.nameShare;
  return candidates;
}
