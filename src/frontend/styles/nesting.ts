import type { Node } from "postcss";
import { oneLine } from "../../base/text.js";

/** Each level of lists multiplies the selectors, so a small file could fill the memory. */
const MAX_CHARACTERS = 1_000_000;

/** Splits at each `&` that is not escaped or inside an attribute selector. */
const PARENT = /(?<!\\)&(?![^[\]]{0,200}\])/;

/** The selectors that `own` stands for inside `parents`. Throws a syntax error at `node` when they are too many. */
export function resolveNesting(parents: readonly string[], own: readonly string[], node: Node): string[] {
  const written = own.map(oneLine);
  if (parents.length === 1 && parents[0] === "&") return written;
  const pieces = written.map((selector) => (PARENT.test(selector) ? selector : `& ${selector}`).split(PARENT));
  const size = parents.length * written.join("").length + parents.join("").length * (pieces.flat().length - own.length);
  if (size > MAX_CHARACTERS) throw node.error("The nested selectors expand to more than a million characters");
  return parents.flatMap((parent) => pieces.map((parts) => parts.join(parent)));
}
