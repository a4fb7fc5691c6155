// Questions about what lies around or inside an element. Each tests a node once, however many elements ask.
import type { Element, Node } from "./model.js";
import { perObject } from "./remember.js";

/** Tells whether an element, or one around it, passes the test. */
export function selfOrAround(test: (element: Element) => boolean): (element: Element | undefined) => boolean {
  const passes = perObject((element: Element): boolean => test(element) || ask(element.parent));
  const ask = (element: Element | undefined): boolean => element !== undefined && passes(element);
  return ask;
}

/** Tells whether anything inside an element passes the test. */
export function anyInside(test: (node: Node) => boolean): (element: Element) => boolean {
  const holds = perObject(({ children }: Element): boolean =>
    children.some((node) => test(node) || (node.kind === "element" && holds(node))),
  );
  return holds;
}
