import { pairTerm, type Term, wordTerm } from "./terms.js";
import { isEveryday, isStopWord, wordsOf } from "./words.js";

// A long prompt is mostly pasted, with the request before or after.
const HEAD = { characters: 3000, words: 70 };
const TAIL = { characters: 1000, words: 30 };

/** The first word counts for this much more than a late one, and the gain fades over about so many words. */
const OPENING = { gain: 1.2, words: 8 };
const REPETITION_CURVE = 0.4;
const WORDS_TRIED_AS_COMPOUNDS = 16;
/** Only its capital within a sentence tells the language from the verb. */
const GO_LANGUAGE = /(?<=[a-z]) Go\b/g;

export interface QueryTerm {
  term: Term;
  /** A pair is two words that follow each other, whether a skill writes them apart or as one. */
  kind: "word" | "pair";
  typed: string;
  weight: number;
  /** Whether it says anything of the task's subject. */
  telling: boolean;
  /** Whether the task says "not" before it. */
  negated: boolean;
}

export interface Query {
  /** The part of the task that is searched for. */
  text: string;
  /** Stop words included. */
  words: string[];
  terms: QueryTerm[];
}

export function parseQuery(task: string): Query {
  const isLong = task.length > HEAD.characters + TAIL.characters;
  const text = isLong ? `${task.slice(0, HEAD.characters)}\n${task.slice(-TAIL.characters)}` : task;
  const words = wordsOf(text.replace(GO_LANGUAGE, " golang"));
  const searched = words.filter((word) => !isStopWord(word));
  searched.splice(HEAD.words, searched.length - HEAD.words - TAIL.words);

  const negatedWords = words.filter((_, at) => words[at - 1] === "not");

  const terms = new Map<Term, QueryTerm>();
  const add = (entry: QueryTerm): void => {
    const earlier = terms.get(entry.term);
    if (earlier) earlier.weight += entry.weight;
    else terms.set(entry.term, entry);
  };
  let previous: QueryTerm | undefined;
  searched.forEach((typed, at) => {
    const weight = 1 + OPENING.gain * Math.exp(-at / OPENING.words);
    const negated = negatedWords.includes(typed);
    const word: QueryTerm = {
      term: wordTerm(typed),
      kind: "word",
      typed,
      weight,
      telling: !isEveryday(typed),
      negated,
    };
    add(word);
    if (previous) {
      const telling = previous.telling || word.telling;
      const pair = { kind: "pair", typed: `${previous.typed} ${typed}`, weight, telling, negated } as const;
      add({ ...pair, term: pairTerm(previous.term, word.term) });
      if (at < WORDS_TRIED_AS_COMPOUNDS) add({ ...pair, term: wordTerm(previous.typed + typed) });
    }
    previous = word;
  });
  for (const entry of terms.values()) entry.weight **= REPETITION_CURVE;
  return { text, words, terms: [...terms.values()] };
}
