import { attributeOf, type Element, type SourceFile } from "../model.js";
import type { Target } from "../styles/target.js";
import { wordsOf } from "./tree.js";

/** The tag that a class is likely to sit on. In `.btn-primary` the first word names it; in `.button-group` none does. */
const TAG_BY_NAME: [string, RegExp][] = [
  ["button", /\b(button|btn|cta|toggle|tab|trigger)( (primary|secondary|danger|ghost))?$/],
  ["a", /\blink$/],
  ["select", /\bselect$/],
];

export function namesIn({ id, classes }: Target): string[] {
  return id ? [id, ...classes] : classes;
}

export function namesNothing(target: Target): boolean {
  return !target.tag && namesIn(target).length === 0;
}

/** The words of each class, id and role, without a BEM modifier. */
export function wordsIn(target: Target): string[] {
  return [...namesIn(target), target.role ?? ""].map((name) => wordsOf(name.replace(/--.*/, "")));
}

export function likelyTagOf(target: Target): string | undefined {
  const names = wordsIn(target);
  return target.tag ?? TAG_BY_NAME.find(([, pattern]) => names.some((name) => pattern.test(name)))?.[0];
}

function keysOf({ tag, id, classes }: Pick<Target, "tag" | "id" | "classes">): string[] {
  return [...(tag ? [tag] : []), ...(id ? [`#${id}`] : []), ...classes.map((name) => `.${name}`)];
}

/** Finds the file's elements that have a target's tag, classes and id. A target that names nothing finds none. */
export function elementFinder({ elements }: SourceFile): (target: Target) => Element[] {
  const byKey = new Map<string, Set<Element>>();
  for (const element of elements) {
    const classes = element.classes.map(({ name }) => name);
    for (const key of keysOf({ tag: element.tag, id: attributeOf(element, "id").attribute?.text, classes })) {
      byKey.set(key, (byKey.get(key) ?? new Set<Element>()).add(element));
    }
  }
  return (target) => {
    const sets = keysOf(target).map((key) => byKey.get(key) ?? new Set<Element>());
    const [fewest = [], ...others] = sets.sort((a, b) => a.size - b.size);
    return [...fewest].filter((element) => others.every((set) => set.has(element)));
  };
}

/** Those that ask for the same tag, classes and id count once. */
export function distinctTargets(targets: readonly Target[]): Target[] {
  return [...new Map(targets.map((target) => [keysOf(target).join(""), target])).values()];
}
