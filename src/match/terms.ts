import { stemmer as stem } from "stemmer";

/** A word's stem, or a pair of them, as a 32-bit hash. A segment stores no words. */
export type Term = number;

export function hashTerm(text: string): Term {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

export function wordTerm(word: string): Term {
  return hashTerm(stem(word));
}

export function pairTerm(first: Term, second: Term): Term {
  const mixed = Math.imul(Math.imul(first, 0x9e3779b1) ^ second, 0x85ebca6b);
  return mixed ^ (mixed >>> 16);
}

/** Marks the skill that has this id. */
export function idTerm(id: string): Term {
  return hashTerm(`id ${id.trim().toLowerCase()}`);
}

/** Marks the skills with a trigger that starts with this word. */
export function triggerTerm(firstWord: Term): Term {
  return pairTerm(1, firstWord);
}
