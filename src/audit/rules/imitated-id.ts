import { distance } from "fastest-levenshtein";
import { nameSome } from "../../base/text.js";
import { codePointName, quoted, spellOut } from "../excerpt.js";
import { keyLine } from "../key-line.js";
import { type KnownId, skeletonOf, withoutSeparators } from "../known-ids.js";
import type { Hit, Rule } from "../rule.js";

/** Short words lie one edit from each other by chance: `aws-sns`, `aws-sqs`. */
const SHORTEST_WORD = 5;
const SHORTEST_ID = 6;

const wordsOf = (id: string): string[] => id.toLowerCase().split(/[-_. ]/);
const oddCharacters = (id: string): number => id.replace(/[a-z_. -]/gi, "").length;
const isPlain = (id: string): boolean => /^[ -~]*$/.test(id);

function isSlip(id: string, other: string): boolean {
  const [a, b] = [withoutSeparators(id), withoutSeparators(other)];
  if (!isPlain(b) || b.length < SHORTEST_ID || a.replace(/\d/g, "") === b.replace(/\d/g, "")) return false;
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  const isSwap = at !== -1 && a.slice(0, at) + a[at + 1] + a[at] + a.slice(at + 2) === b;
  const changed = wordsOf(other).filter((word) => !wordsOf(id).includes(word));
  return isSwap || (distance(a, b) === 1 && changed.some((word) => word.length >= SHORTEST_WORD));
}

function likeness(id: string, other: KnownId, isSibling: boolean): Pick<Hit, "severity" | "reason"> | undefined {
  const original = spellOut(other.qualifiedId);
  const foreign = nameSome([...new Set(id.match(/[^ -~]/gu))].map(codePointName));
  const looksSame = skeletonOf(id) === skeletonOf(other.id);
  const disguised = {
    severity: "high",
    reason: `looks like ${original}, but is spelled with other characters${foreign ? ` (${foreign})` : ""}`,
  } as const;
  if (looksSame && oddCharacters(id) > oddCharacters(other.id)) return disguised;
  if (isSibling || !isPlain(other.id)) return undefined;
  if (withoutSeparators(id) === withoutSeparators(other.id)) {
    return { severity: "medium", reason: `differs from ${original} only in separators or case` };
  }
  if (looksSame) return disguised;
  return isSlip(id, other.id) ? { severity: "medium", reason: `is one edit away from ${original}` } : undefined;
}

export const imitatedId: Rule = {
  id: "imitated-id",
  summary: "An id that imitates one already in use",
  advice: "A person or a model may pick it in place of the other. Check that it is the skill you meant.",
  severity: "medium",
  *inFile(file, ids) {
    if (!file.skill) return;
    const { id, declaredName = id, source, standing } = file.skill;
    for (const name of new Set([id, declaredName])) {
      // A declared name is often the id as a title.
      if (name !== id && isPlain(name) && withoutSeparators(name) === withoutSeparators(id)) continue;
      const near = ids.near(name);
      // A source that has this id too, such as another copy of the same package, vouches for the pair.
      const homes = new Set([source, ...near.filter((other) => other.id === id).map((other) => other.source)]);
      for (const other of near) {
        const isSibling = homes.has(other.source);
        if (other.id === id || other.standing < standing) continue;
        const borrowed = { severity: "medium", reason: `is the id of ${spellOut(other.qualifiedId)}` } as const;
        const found = name === other.id ? !isSibling && borrowed : likeness(name, other, isSibling);
        const subject = `The ${name === id ? "id" : "name"} ${quoted(name)}`;
        if (found) yield { ...keyLine(file, "name"), severity: found.severity, reason: `${subject} ${found.reason}` };
      }
    }
  },
};
