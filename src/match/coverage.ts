// What a task asks for, and how much of that a skill's text covers. The judges decide what is enough.
import { type Candidate, type Hit, isRefused } from "./candidates.js";
import { PLACES } from "./posting.js";
import type { Query } from "./query.js";
import type { FoundTerm } from "./search.js";
import { isHanOrHangul } from "./words.js";

const PAIR_EVIDENCE = 0.5;
const NAME_EVIDENCE = 0.4;
/** Counts as so many more rare words that the skill lacks, since a very short task is easy to cover by chance. */
const DOUBT = 1.5;
const RECURRING_WEIGHT = 0.3;

export interface Demand {
  /** The task's telling words. */
  subject: FoundTerm[];
  scale: number;
  /** As typed into a search box, give or take an article. */
  isKeywords: boolean;
}

interface Coverage {
  /** How much of the task's subject the skill covers, and how firmly. A good match has about 1. */
  evidence: number;
  fromName: number;
  /** The hits on words of the subject. */
  words: Hit[];
  /** Whether it has any telling word or pair. */
  related: boolean;
  declared: boolean;
  hasWholeSubject: boolean;
  /** Such as "explain-error", which is all everyday words. */
  hasWholeName: boolean;
  isWanted: boolean;
}

export interface Verdict {
  /** Whether it is reason enough to answer the task with any skills at all. */
  convincing: boolean;
  /** Whether it belongs in such an answer. */
  related: boolean;
  confident: boolean;
}

/** Among many examples, a word that only one or two have is a detail of theirs, and no claim of the skill's. */
export function isDeclared({ place, weight }: Hit): boolean {
  return place > PLACES.examples || (place === PLACES.examples && weight >= RECURRING_WEIGHT);
}

export function evidenceIn(hits: Hit[]): number {
  return hits.reduce(
    (sum, { term, weight }) => sum + term.rarity * weight * (term.kind === "word" ? 1 : PAIR_EVIDENCE),
    0,
  );
}

/** Where words are pairs of characters, half of the pairs straddle two words, and no skill can be expected to have them. */
function demandOfTerm({ typed, rarity, documents }: FoundTerm): number {
  return documents === 0 && isHanOrHangul(typed) ? rarity / 2 : rarity;
}

export function demandOf(query: Query, terms: FoundTerm[]): Demand {
  const subject = terms.filter(({ kind, telling }) => kind === "word" && telling);
  return {
    subject,
    scale: Math.sqrt(subject.reduce((sum, term) => sum + demandOfTerm(term), DOUBT)),
    isKeywords: query.words.length <= subject.length + 1 && terms.every(({ telling }) => telling),
  };
}

export function coverageOf(candidate: Candidate, { subject, scale, isKeywords }: Demand): Coverage {
  const { hits, nameShare } = candidate;
  const telling = hits.filter(({ term }) => term.telling);
  const words = telling.filter(({ term }) => term.kind === "word");
  const declared = telling.some(isDeclared);
  const fromName = declared ? NAME_EVIDENCE * nameShare : 0;
  return {
    evidence: (evidenceIn(telling) + fromName) / scale,
    fromName,
    words,
    related: telling.length > 0,
    declared,
    hasWholeSubject: words.length > 0 && words.length === subject.length && (declared || isKeywords),
    hasWholeName: nameShare > 0.99 && hits.some(({ term, place }) => term.kind === "pair" && place === PLACES.name),
    isWanted: !isRefused(candidate),
  };
}
