import { oneLine } from "../base/text.js";
import { sortDescription } from "./exclusions.js";
import { createTermReader } from "./term-reader.js";
import type { Term } from "./terms.js";

/** Of all the words in two descriptions, the share that both have. */
const LEAST_OVERLAP = 0.7;
/** Bounds the work for each skill where thousands are written from the same few words. */
const MOST_RIVALS_PER_TERM = 32;

interface Described {
  id: string;
  description: string;
}

interface Profile {
  terms: Set<Term>;
  /** The words of its id that the description has too. */
  subject: Term[];
}

function areAlike(one: Profile, other: Profile): boolean {
  // One template for two products is no fault, if each description names its own.
  const namesOwn = ({ subject }: Profile, { terms }: Profile): boolean => subject.some((term) => !terms.has(term));
  if (namesOwn(one, other) && namesOwn(other, one)) return false;
  let shared = 0;
  for (const term of one.terms) if (other.terms.has(term)) shared++;
  return shared / (one.terms.size + other.terms.size - shared) >= LEAST_OVERLAP;
}

/** Groups of two or more, in the order given. Each skill of a group is described much like its first. */
export function alikeGroups<Skill extends Described>(skills: Skill[]): Skill[][] {
  const termsOf = createTermReader();
  const uses = new Map<Term, number>();
  const profiles = skills.map((skill) => {
    const terms = new Set(termsOf(sortDescription(oneLine(skill.description)).kept));
    for (const term of terms) uses.set(term, (uses.get(term) ?? 0) + 1);
    return { terms, subject: termsOf(skill.id).filter((term) => terms.has(term)), group: [skill] };
  });

  const firstsByTerm = new Map<Term, typeof profiles>();
  for (const profile of profiles) {
    // Two sets that overlap so much must share one of their rarest terms, so only those are looked up.
    const byRarity = [...profile.terms].sort((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0) || a - b);
    const rarest = byRarity.slice(0, byRarity.length - Math.ceil(LEAST_OVERLAP * byRarity.length) + 1);
    const rivals = new Set(rarest.flatMap((term) => firstsByTerm.get(term) ?? []));
    const first = [...rivals].find((rival) => areAlike(rival, profile));
    if (first) first.group.push(...profile.group);
    else {
      for (const term of rarest) {
        firstsByTerm.set(term, [...(firstsByTerm.get(term) ?? []), profile].slice(-MOST_RIVALS_PER_TERM));
      }
    }
  }
  return profiles.map(({ group }) => group).filter((group) => group.length > 1);
}
