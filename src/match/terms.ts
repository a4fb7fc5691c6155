import { stemOf } from "./words.js";

/** A word's stem, a pair of them, or an id, as a 32-bit hash. A segment stores no words. */
export type Term = number;

function hashTerm(text: string): Term {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

export function wordTerm(word: string): Term {
  return hashTerm(stemOf(word));
}

/** The same in either order: "review the code" asks for a "code review". */
export function pairTerm(one: Term, other: Term): Term {
  const mixed = Math.imul(Math.imul(Math.min(one, other), 0x9e3779b1) ^ Math.max(one, other), 0x85ebca6b);
  return mixed ^ (mixed >>> 16);
}

export function idTerm(id: string): Term {
  return hashTerm(`id ${id.toLowerCase()}`);
}
