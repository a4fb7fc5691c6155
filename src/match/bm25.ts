import { countIn, FIELDS, type IndexedSkill, type TermIndex } from "./term-index.js";

/** For name, description and body. */
const FIELD_WEIGHTS = [12, 8, 1];
const SATURATION = 6;
const LENGTH_EFFECT = 0.75;

export interface IndexedDocument {
  index: TermIndex;
  indexed: IndexedSkill;
}

export interface TermHit {
  /** The term's place in the query. */
  term: number;
  /** The weightiest field that has it. */
  field: (typeof FIELDS)[number];
  score: number;
}

function queryPlaces({ vocabulary }: TermIndex, terms: string[]): Int32Array {
  const placeOf = new Map(terms.map((term, place) => [term, place]));
  return Int32Array.from(vocabulary, (term) => placeOf.get(term) ?? -1);
}

/** BM25F. For each document, what each query term adds to a score that is scaled to stay below 1. */
export function scoreTerms(documents: IndexedDocument[], terms: string[]): TermHit[][] {
  const meanLengths = FIELDS.map(
    (_, field) =>
      documents.reduce((sum, { indexed }) => sum + (indexed.lengths[field] ?? 0), 0) / documents.length || 1,
  );
  const placesByIndex = new Map<TermIndex, Int32Array>();
  const documentCounts = terms.map(() => 0);

  const hits = documents.map(({ index, indexed }) => {
    const places = placesByIndex.get(index) ?? queryPlaces(index, terms);
    placesByIndex.set(index, places);
    const weights = FIELD_WEIGHTS.map((weight, field) => {
      const relativeLength = (indexed.lengths[field] ?? 0) / (meanLengths[field] ?? 1);
      return weight / (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength);
    });
    const found: TermHit[] = [];
    for (let at = 0; at < indexed.terms.length; at += 2) {
      const term = places[indexed.terms[at] ?? 0] ?? -1;
      if (term === -1) continue;
      const packed = indexed.terms[at + 1] ?? 0;
      const frequency = weights.reduce((sum, weight, field) => sum + weight * countIn(packed, field), 0);
      const field = FIELDS.find((_, number) => countIn(packed, number) > 0) ?? "body";
      found.push({ term, field, score: frequency / (frequency + SATURATION) });
      documentCounts[term] = (documentCounts[term] ?? 0) + 1;
    }
    return found;
  });

  const rarities = documentCounts.map((n) => (n === 0 ? 0 : Math.log(1 + (documents.length - n + 0.5) / (n + 0.5))));
  const ceiling = rarities.reduce((sum, rarity) => sum + rarity, 0);
  for (const hit of hits.flat()) hit.score *= (rarities[hit.term] ?? 0) / ceiling;
  return hits;
}
