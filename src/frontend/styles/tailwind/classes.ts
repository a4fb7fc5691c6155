import { type ClassName, type Declaration, type Element, implies, type StyleBlock } from "../../model.js";
import { perText } from "../../remember.js";
import { declaration } from "../declaration.js";
import { compose, isPart } from "./compose.js";
import { readUtility } from "./utilities.js";

/** An arbitrary value may hold an image, which no rule reads. */
const LONGEST_CLASS = 1000;
/** Of one element's blocks, only so many lend parts of a gradient or a shadow to the others. */
const MOST_LENDERS = 200;

/** What a class means wherever it is written. Its declarations have no line yet. */
const readClass = perText((name): { variants: string[]; declarations: Declaration[] } => {
  const variants = splitAtColons(name);
  const found = readUtility((variants.pop() ?? "").replace(/^!|!$/g, "").replace(/^(-?)tw-/, "$1"));
  return {
    variants,
    declarations: found.map(([property, value]) => declaration(property, value, { line: 0, evidence: name })),
  };
});

/** The styles that Tailwind gives these classes: one block for each set of variants and each branch. */
export function classBlocks(classes: readonly ClassName[], element?: Element): StyleBlock[] {
  const groups = new Map<string, StyleBlock>();
  for (const { name, line, branch } of classes) {
    if (name.length > LONGEST_CLASS) continue;
    const { variants, declarations } = readClass(name);
    if (declarations.length === 0) continue;
    const id = variants.length + branch.length === 0 ? "" : JSON.stringify([variants, branch]);
    const conditions = variants.map((text) => ({ kind: "variant" as const, text }));
    const group = groups.get(id) ?? { selectors: [], conditions, declarations: [], line, element, branch };
    for (const { property, value, evidence } of declarations)
      group.declarations.push({ property, value, line, evidence });
    groups.set(id, group);
  }
  const blocks = [...groups.values()];
  const lenders = blocks.filter(({ declarations }) => declarations.some(isPart)).slice(0, MOST_LENDERS);
  if (lenders.length === 0) return blocks;
  const inheritedBy = (block: StyleBlock) => () =>
    lenders.filter((other) => other !== block && holdsWhenever(other, block)).flatMap((other) => other.declarations);
  return blocks
    .map((block) => ({ ...block, declarations: compose(block.declarations, inheritedBy(block)) }))
    .filter(({ declarations }) => declarations.length > 0);
}

/** Whether the conditions and choices of `wider` are all met whenever those of `block` are. */
function holdsWhenever(wider: StyleBlock, block: StyleBlock): boolean {
  return (
    implies(block.branch ?? [], wider.branch ?? []) &&
    wider.conditions.every((needed) => block.conditions.some(({ text }) => text === needed.text))
  );
}

/** Only those outside brackets: `[&:hover]:w-[length:2px]` has one variant. */
function splitAtColons(name: string): string[] {
  const parts: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of name.matchAll(/[:[\]()]/g)) {
    if (mark !== ":") depth += "[(".includes(mark) ? 1 : -1;
    else if (depth === 0) {
      parts.push(name.slice(start, index));
      start = index + 1;
    }
  }
  return [...parts, name.slice(start)];
}
