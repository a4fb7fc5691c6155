import { stemmer as stem } from "stemmer";
import { compareText } from "../base/text.js";
import type { LibrarySkill } from "../library/library-skill.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import type { Phase } from "../skill/manifest.js";
import { type IndexedDocument, scoreTerms, type TermHit } from "./bm25.js";
import { FIELDS, termIndexOf } from "./term-index.js";
import { isStopWord, wordsOf } from "./words.js";

// Text scores stay below 1, so what an author or user said outright ranks above any likeness of words.
const EXACT_ID_POINTS = 10;
const TRIGGER_POINTS = 1;
const POINTS_PER_FURTHER_TRIGGER_WORD = 0.25;
const PHASE_FACTOR = 1.25;
const WORDS_PER_REASON = 6;

export interface RankedSkill {
  skill: LibrarySkill;
  score: number;
  reasons: string[];
}

export type Ranker = (task: string, options: { phase?: Phase; limit: number }) => RankedSkill[];

/** Stemmed, and padded so that one phrase holds another only at the edges of words. */
function phraseOf(text: string): string {
  return ` ${wordsOf(text).map(stem).join(" ")} `;
}

/** Only one counts, and none made of stop words, so that listing more triggers buys no rank. */
function longestTrigger(triggers: string[], taskPhrase: string): string | undefined {
  const found = triggers.filter(
    (trigger) => !wordsOf(trigger).every(isStopWord) && taskPhrase.includes(phraseOf(trigger)),
  );
  return found.sort((a, b) => wordsOf(b).length - wordsOf(a).length)[0];
}

function wordReasons(hits: TermHit[], typedWords: string[]): string[] {
  const strongest = hits.toSorted((a, b) => b.score - a.score || a.term - b.term);
  return FIELDS.flatMap((field) => {
    const words = strongest.filter((hit) => hit.field === field).map(({ term }) => typedWords[term]);
    return words.length > 0 ? [`${field}: ${words.slice(0, WORDS_PER_REASON).join(", ")}`] : [];
  });
}

/** Indexes the skills that a model may choose by itself, and gives the function that ranks them for a task. */
export async function createRanker(library: ResolvedLibrary): Promise<Ranker> {
  const documents: (IndexedDocument & { skill: LibrarySkill })[] = [];
  for (const scan of library.scans) {
    const skills = library.skills.filter(({ source, header }) => source === scan.source && header.implicitActivation);
    if (skills.length === 0) continue;
    const index = await termIndexOf(library.workspace, scan);
    for (const skill of skills) {
      const indexed = index.skills.get(skill.hash);
      if (indexed) documents.push({ skill, index, indexed });
    }
  }

  return (task, { phase, limit }) => {
    const typedByTerm = new Map(wordsOf(task).flatMap((word) => (isStopWord(word) ? [] : [[stem(word), word]])));
    const taskPhrase = phraseOf(task);
    const asId = task.trim().toLowerCase();
    const allHits = scoreTerms(documents, [...typedByTerm.keys()]);

    const scored = documents.map(({ skill }, position) => {
      const hits = allHits[position] ?? [];
      const reasons: string[] = [];
      let score = hits.reduce((sum, hit) => sum + hit.score, 0);
      if (skill.id.toLowerCase() === asId) {
        score += EXACT_ID_POINTS;
        reasons.push("exact id");
      }
      const trigger = longestTrigger(skill.header.triggers, taskPhrase);
      if (trigger) {
        score += TRIGGER_POINTS + (wordsOf(trigger).length - 1) * POINTS_PER_FURTHER_TRIGGER_WORD;
        reasons.push(`trigger: ${trigger}`);
      }
      if (phase && skill.header.phases.includes(phase)) {
        score *= PHASE_FACTOR;
        reasons.push(`phase: ${phase}`);
      }
      // Rounded before sorting: the order of a sum, and so its last digits, depends on the cache's history.
      return { skill, score: Number(score.toPrecision(6)), reasons, hits };
    });

    return scored
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || compareText(a.skill.id, b.skill.id))
      .slice(0, limit)
      .map(({ skill, score, reasons, hits }) => ({
        skill,
        score,
        reasons: [...reasons, ...wordReasons(hits, [...typedByTerm.values()])],
      }));
  };
}
