import { attributeOf, type Element, type SourceFile } from "../model.js";
import { perObject, perText } from "../remember.js";
import type { Target } from "./target.js";

function keysOf({ tag, id, classes }: Pick<Target, "tag" | "id" | "classes">): string[] {
  return [...(tag ? [tag] : []), ...(id ? [`#${id}`] : []), ...classes.map((name) => `.${name}`)];
}

/**
 * Finds the file's elements that have a target's tag, classes and id. A target that names nothing finds none.
 * Targets that ask for the same share one list, so what is learned about a list can be remembered.
 */
export const elementFinder = perObject(({ elements }: SourceFile): ((target: Target) => readonly Element[]) => {
  const byKey = new Map<string, Set<Element>>();
  for (const element of elements) {
    const classes = element.classes.map(({ name }) => name);
    for (const key of keysOf({ tag: element.tag, id: attributeOf(element, "id").attribute?.text, classes })) {
      byKey.set(key, (byKey.get(key) ?? new Set<Element>()).add(element));
    }
  }
  const find = perText((keys) => {
    const sets = keys.split("\0").map((key) => byKey.get(key) ?? new Set<Element>());
    const [fewest = [], ...others] = sets.sort((a, b) => a.size - b.size);
    return [...fewest].filter((element) => others.every((set) => set.has(element)));
  });
  return (target) => find(keysOf(target).join("\0"));
});

/** All that lie in any of the finder's lists. */
export function unionOf(lists: readonly (readonly Element[])[]): Set<Element> {
  return new Set([...new Set(lists)].flat());
}

/** Tells whether an element in one of the finder's lists passes the test. */
export function anyFound(test: (element: Element) => boolean): (list: readonly Element[]) => boolean {
  return perObject((list: readonly Element[]) => list.some(test));
}
