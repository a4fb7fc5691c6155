import type { Phase } from "../skill/manifest.js";
import { DOCUMENT_SHIFT, FIELD_SHIFT, FIELDS, FULL_WEIGHT, type Segment } from "./segment.js";
import { idTerm, pairTerm, type Term, triggerTerm, wordTerm } from "./terms.js";
import { isStopWord, wordsOf } from "./words.js";

export interface Part {
  segment: Segment;
  /** One byte for each of the segment's documents: 1 if it may match, else 0. */
  live: Uint8Array;
}

export interface RankOptions {
  limit: number;
  phase?: Phase;
}

export interface Ranked {
  /** Its place among the parts. */
  part: number;
  document: number;
  id: string;
  score: number;
  reasons: string[];
  /** Whether it is worth naming to a model that did not ask. */
  confident: boolean;
}

// Text scores stay below 1, so what an author or user said outright ranks above any likeness of words.
const EXACT_ID_POINTS = 10;
const TRIGGER_POINTS = 1;
const POINTS_PER_FURTHER_TRIGGER_WORD = 0.25;
const PHASE_FACTOR = 1.25;
const PAIR_WEIGHT = 0.3;
const WORDS_PER_REASON = 6;
const LONGEST_TASK = 4000;
const CANDIDATES = 30;

const phraseOf = (words: string[]): string => ` ${words.map(wordTerm).join(" ")} `;

/** Best first, and ties by id. The result depends only on the live documents, however they are split into parts. */
export function rank(parts: Part[], task: string, { limit, phase }: RankOptions): Ranked[] {
  const words = wordsOf(task.slice(0, LONGEST_TASK));
  const query = new Map<Term, { weight: number; word?: string }>();
  let previous: Term | undefined;
  for (const word of words.filter((word) => !isStopWord(word))) {
    const term = wordTerm(word);
    query.set(term, { weight: 1, word });
    if (previous !== undefined) query.set(pairTerm(previous, term), { weight: PAIR_WEIGHT });
    previous = term;
  }
  const lookUp = (term: Term): Int32Array[] =>
    parts.map(({ segment, live }) => segment.postings(term).filter((posting) => live[posting >>> DOCUMENT_SHIFT]));
  const size = parts.reduce((sum, { live }) => live.reduce((count, flag) => count + flag, sum), 0);
  const scores = parts.map(({ segment }) => new Float64Array(segment.size));
  let ceiling = 0;
  const found = [...query].map(([term, { weight, word }]) => {
    const lists = lookUp(term);
    const count = lists.reduce((sum, list) => sum + list.length, 0);
    const worth = weight * Math.log(1 + (size - count + 0.5) / (count + 0.5));
    if (count > 0) ceiling += worth * FULL_WEIGHT;
    scores.forEach((sums, part) => {
      for (const posting of lists[part] ?? []) {
        sums[posting >>> DOCUMENT_SHIFT] = (sums[posting >>> DOCUMENT_SHIFT] ?? 0) + worth * (posting & FULL_WEIGHT);
      }
    });
    return { word, worth, lists };
  });

  const marked = [
    idTerm(task.slice(0, LONGEST_TASK)),
    ...new Set(words.map((word) => triggerTerm(wordTerm(word)))),
  ].map(lookUp);
  const all = Float64Array.from(scores.flatMap((sums) => [...sums])).sort();
  const cutoff = Math.max(all.at(-limit - CANDIDATES) ?? 0, Number.MIN_VALUE);
  const phrase = phraseOf(words);
  const ranked = parts.flatMap(({ segment }, part) => {
    const documents = new Set(marked.flatMap((lists) => [...(lists[part] ?? [])].map((p) => p >>> DOCUMENT_SHIFT)));
    scores[part]?.forEach((sum, document) => void (sum >= cutoff && documents.add(document)));
    return [...documents].map((document) => {
      const { id, triggers, phases } = segment.card(document);
      const reasons: string[] = [];
      let score = (scores[part]?.[document] ?? 0) / (ceiling || 1);
      if (id.toLowerCase() === task.trim().toLowerCase()) {
        score += EXACT_ID_POINTS;
        reasons.push("exact id");
      }
      const [trigger] = triggers
        .filter((text) => !wordsOf(text).every(isStopWord) && phrase.includes(phraseOf(wordsOf(text))))
        .sort((a, b) => wordsOf(b).length - wordsOf(a).length);
      if (trigger) {
        score += TRIGGER_POINTS + (wordsOf(trigger).length - 1) * POINTS_PER_FURTHER_TRIGGER_WORD;
        reasons.push(`trigger: ${trigger}`);
      }
      if (phase && phases.includes(phase)) {
        score *= PHASE_FACTOR;
        reasons.push(`phase: ${phase}`);
      }
      return { part, document, id, score, reasons, confident: score >= 0.3 && query.size > 3 };
    });
  });

  const best = ranked.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score || (a.id < b.id ? -1 : 1));
  return best.slice(0, limit).map((match) => {
    const hits = found.flatMap(({ word, worth, lists }) => {
      const posting = word && lists[match.part]?.find((posting) => posting >>> DOCUMENT_SHIFT === match.document);
      return posting
        ? [{ word, field: FIELDS[(posting >> FIELD_SHIFT) & 3], score: worth * (posting & FULL_WEIGHT) }]
        : [];
    });
    hits.sort((a, b) => b.score - a.score);
    for (const field of FIELDS) {
      const typed = hits.filter((hit) => hit.field === field).map(({ word }) => word);
      if (typed.length > 0) match.reasons.push(`${field}: ${typed.slice(0, WORDS_PER_REASON).join(", ")}`);
    }
    return match;
  });
}
