// The first pass: BM25F over every live document. In a hook, its loops run before the engine has compiled them, so
// they stay plain.
import { compareText } from "../base/text.js";
import { DOCUMENT_SHIFT, FULL_WEIGHT, findPosting, STARTS_TRIGGER, totalWeight } from "./posting.js";
import type { QueryTerm } from "./query.js";
import type { Segment } from "./segment.js";

const PAIR_WORTH = 0.25;
/** Keeps a word that every skill of a small library has from counting for nothing. */
const LEAST_RARITY = 0.5;
const USUAL_WEIGHT = 0.3;
const TOPICALITY_CURVE = 0.4;
/** About what one look-up in a list costs, in postings read. */
const SEARCH_STEPS = 8;
/** How many scores are sorted to find one that the leaders must reach. */
const SAMPLE = 2000;

/** The first pass counts in whole numbers, because the interpreter allocates every fraction. */
export const SCORE_SCALE = 100_000;

export interface Part {
  segment: Segment;
  /** One byte for each of the segment's documents: 1 if it may match, else 0. */
  live: Uint8Array;
  /** Nobody chose these skills, so they need more evidence, and give way to any other that fits about as well. */
  builtIn?: boolean;
}

/** One part, and what the search found in it. */
interface Sheet extends Part {
  /** Its place among the parts. */
  part: number;
  dead: number[];
  /** For each of the query's terms. */
  postings: Int32Array[];
  /** For each document. A dead one scores 0. */
  scores: Int32Array;
  /** The documents, dead or live, with a trigger that the task may hold. */
  triggered: number[];
}

export interface Address {
  sheet: Sheet;
  document: number;
}

export interface FoundTerm extends QueryTerm {
  /** How many live documents have it. */
  documents: number;
  /** From near 0, if every document has it, to 1, if no more than one does. */
  rarity: number;
  /** What it adds to the score of a document in which it has full weight. */
  worth: number;
}

export interface Search {
  /** How many documents are live. */
  size: number;
  terms: FoundTerm[];
  sheets: Sheet[];
}

function inverseFrequency(documents: number, size: number): number {
  return LEAST_RARITY + Math.log((size + 1) / (documents + 0.5));
}

function deadIn(live: Uint8Array): number[] {
  const dead: number[] = [];
  for (let at = live.indexOf(0); at !== -1; at = live.indexOf(0, at + 1)) dead.push(at);
  return dead;
}

/** Few documents are dead as a rule, and then looking each up beats reading the list. */
function deadPostings({ live, dead }: Sheet, postings: Int32Array): number[] {
  if (dead.length * SEARCH_STEPS < postings.length) {
    return dead.map((document) => findPosting(postings, document)).filter(Boolean);
  }
  return [...postings.filter((posting) => !live[posting >>> DOCUMENT_SHIFT])];
}

function addScores({ scores, triggered }: Sheet, postings: Int32Array, unit: number): void {
  for (let at = 0, end = postings.length; at < end; at++) {
    const posting = postings[at] ?? 0;
    const document = posting >>> DOCUMENT_SHIFT;
    scores[document] = (scores[document] ?? 0) + unit * (posting & FULL_WEIGHT);
    if (posting & STARTS_TRIGGER) triggered.push(document);
  }
}

export function search(parts: Part[], query: QueryTerm[]): Search {
  const sheets = parts.map(({ segment, live, builtIn }, part): Sheet => {
    const scores = new Int32Array(segment.size);
    return { segment, live, builtIn, part, dead: deadIn(live), postings: [], scores, triggered: [] };
  });
  const size = sheets.reduce((sum, { live, dead }) => sum + live.length - dead.length, 0);

  const terms = query.map((term): FoundTerm => {
    const lists = sheets.map((sheet) => ({ sheet, ...sheet.segment.find(term.term) }));
    let documents = 0;
    let weight = 0;
    for (const list of lists) {
      const dead = deadPostings(list.sheet, list.postings);
      documents += list.postings.length - dead.length;
      weight += list.weight - totalWeight(dead);
    }
    // A word that skills dwell on, where they use it at all, names a subject; one used in passing does not.
    const topicality = (weight / FULL_WEIGHT / USUAL_WEIGHT + 2) / (documents + 2);
    const inverse = inverseFrequency(documents, size);
    const worth = term.weight * inverse * (term.kind === "word" ? topicality ** TOPICALITY_CURVE : PAIR_WORTH);
    for (const { sheet, postings } of lists) {
      addScores(sheet, postings, Math.ceil((worth * SCORE_SCALE) / FULL_WEIGHT));
      sheet.postings.push(postings);
    }
    return { ...term, documents, rarity: Math.min(inverse / inverseFrequency(1, size), 1), worth };
  });
  for (const { dead, scores } of sheets) for (const document of dead) scores[document] = 0;
  return { size, terms, sheets };
}

/** The documents that may be among the best `count`. Sorting a sample spares sorting all. */
function contenders(scores: Int32Array, count: number): number[] {
  const least = scores.slice(0, SAMPLE).sort().at(-count) || 1;
  const documents: number[] = [];
  for (let document = 0, end = scores.length; document < end; document++) {
    if ((scores[document] ?? 0) >= least) documents.push(document);
  }
  return documents;
}

/** The `count` documents that score most. Of those that tie for the last places, the first by id. */
export function leaders(sheets: Sheet[], count: number): Address[] {
  const fields = sheets.map((sheet) => ({ sheet, documents: contenders(sheet.scores, count) }));
  const all = fields.flatMap(({ sheet, documents }) => documents.map((document) => sheet.scores[document] ?? 0));
  const cutoff = new Int32Array(all).sort().at(-count) ?? 0;
  const above: Address[] = [];
  const tied: (Address & { id: string })[] = [];
  for (const { sheet, documents } of fields) {
    const { scores, segment } = sheet;
    const isTied = (document: number): boolean => scores[document] === cutoff;
    for (const document of documents) if ((scores[document] ?? 0) > cutoff) above.push({ sheet, document });
    let level = documents.filter(isTied);
    // Thousands may tie, and each id is a read.
    if (level.length > count) level = [...segment.inOrderOfId().filter(isTied).subarray(0, count)];
    for (const document of level) tied.push({ sheet, document, id: segment.card(document).id });
  }
  return [...above, ...tied.sort((a, b) => compareText(a.id, b.id))].slice(0, count);
}

export function keyOf({ sheet, document }: Address): string {
  return `${sheet.part} ${document}`;
}
