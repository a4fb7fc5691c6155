// What a user or an author has said outright, which ranks above any likeness of words.
import type { Candidate } from "./candidates.js";
import { DOCUMENT_SHIFT, PLACES } from "./posting.js";
import type { Query } from "./query.js";
import { type Address, keyOf, type Search } from "./search.js";
import { idTerm, wordTerm } from "./terms.js";
import { isEveryday, isStopWord, wordsOf } from "./words.js";

const EXACT_ID_POINTS = 100;
const NAMED_ID_POINTS = 10;
const TRIGGER_POINTS = 2;
const MOST_TRIGGER_WORDS = 6;
const MOST_MENTIONS = 12;
const LONGEST_ID = 128;
/** An id of two words is a turn of speech, like "real-time", once this share of skills and a few more use them. */
const COMMON_PAIR = { share: 0.005, more: 3 };

/** `/id`, `$id`, `the id skill`, or a word with a hyphen; but no part of a path or a file's name. */
const MENTION = /(?<![^\s"'`(])([/$]?)([a-z0-9]+(?:[-_][a-z0-9]+)*)(?![\w/-]|\.\w)(?=(["'`]? skill\b)|)/g;

/** Before an id, these tell of a skill that is done with or not wanted. */
const DISMISSAL = /(?:\b(?:not|no|without|than|instead of|after|finished|used|ran)|n['’]t)(?: [a-z]+){0,2} \W?$/;
const DISMISSAL_REACH = 40;

export interface Claim {
  points: number;
  reason: string;
  confident: boolean;
  isTrigger?: true;
}

interface Claims {
  /** The documents that may have a claim. */
  addresses: Address[];
  of(candidate: Candidate): Claim | undefined;
}

/** Padded, so that one phrase holds another only at the edges of words. */
function phraseOf(words: string[]): string {
  return ` ${words.map(wordTerm).join(" ")} `;
}

/** Only one counts, and none made of stop words, so that listing more triggers buys no rank. */
function triggerClaim(triggers: string[], taskPhrase: string): Claim | undefined {
  const [longest] = triggers
    .map((trigger) => ({ trigger, words: wordsOf(trigger) }))
    .filter(({ words }) => !words.every(isStopWord) && taskPhrase.includes(phraseOf(words)))
    .sort((a, b) => b.words.length - a.words.length);
  if (!longest) return undefined;
  const { trigger, words } = longest;
  const points = TRIGGER_POINTS + Math.min(words.length, MOST_TRIGGER_WORDS) - 1;
  return {
    points,
    isTrigger: true,
    reason: `trigger: ${trigger}`,
    confident: words.length > 1 || !words.every(isEveryday),
  };
}

function isDistinctive(id: string, { hits }: Candidate, size: number): boolean {
  const words = wordsOf(id).filter((word) => !isStopWord(word));
  if (words.every(isEveryday)) return false;
  const common = COMMON_PAIR.share * size + COMMON_PAIR.more;
  const hasRarePair = hits.some(
    ({ term, place }) => term.kind === "pair" && place === PLACES.name && term.documents <= common,
  );
  return words.length > 2 || hasRarePair;
}

/** Each id that the task may ask for, and whether the task marks it as a skill's. */
function mentionsIn(task: string): Map<string, boolean> {
  const mentions = new Map<string, boolean>();
  for (const { 1: sigil, 2: id = "", 3: noun, index } of task.matchAll(MENTION)) {
    const isMarked = Boolean(sigil || noun);
    if (!isMarked && !/[-_]/.test(id)) continue;
    if (DISMISSAL.test(task.slice(Math.max(index - DISMISSAL_REACH, 0), index))) continue;
    if (mentions.set(id, mentions.get(id) || isMarked).size === MOST_MENTIONS) break;
  }
  return mentions;
}

export function findClaims(
  { text, words }: Query,
  { sheets, size }: Search,
  isUntrusted?: (id: string) => boolean,
): Claims {
  const lowered = text.trim().toLowerCase();
  const mentions = mentionsIn(lowered);
  const whole = lowered.length <= LONGEST_ID ? [lowered, lowered.replace(/\s+/g, "-")] : [];

  const addresses = sheets.flatMap((sheet) => {
    const postings = [...new Set([...whole, ...mentions.keys()])].flatMap((id) => [
      ...sheet.segment.find(idTerm(id)).postings,
    ]);
    const named = postings.map((posting) => posting >>> DOCUMENT_SHIFT);
    return [...new Set([...named, ...sheet.triggered])]
      .filter((document) => sheet.live[document])
      .map((document) => ({ sheet, document }));
  });
  const claimants = new Set(addresses.map(keyOf));
  let taskPhrase: string | undefined;

  return {
    addresses,
    of(candidate) {
      if (!claimants.has(keyOf(candidate))) return undefined;
      const card = candidate.sheet.segment.card(candidate.document);
      const otherIds = card.otherIds && !isUntrusted?.(card.id) ? card.otherIds : [];
      const ids = [card.id, ...otherIds].map((id) => id.toLowerCase());
      // Any but the first is worth a point less. Words score below 1, so a skill that has the id as its own leads.
      const exact = ids.findIndex((id) => whole.includes(id));
      if (exact !== -1) {
        // "continue" is no request for a skill of that name.
        return {
          points: EXACT_ID_POINTS - Math.sign(exact),
          reason: "exact id",
          confident: /[-_]/.test(lowered) || !words.every((word) => isStopWord(word) || isEveryday(word)),
        };
      }
      const named = ids.findIndex((id) => mentions.get(id) || (mentions.has(id) && isDistinctive(id, candidate, size)));
      if (named !== -1)
        return { points: NAMED_ID_POINTS - Math.sign(named), reason: "named in the task", confident: true };
      taskPhrase ??= phraseOf(words);
      return triggerClaim(card.triggers, taskPhrase);
    },
  };
}
