// The objects and lists that hold kitbag's entries come and go with them, unless the user had them first.
import type { Node } from "jsonc-parser";
import { childOf, parseJsoncTree } from "../base/jsonc.js";
import { findJsonNode, holdsComments, removeJsonValue } from "../base/jsonc-edit.js";

/** An object or list that the user had, empty, before kitbag put something in it. */
export interface EmptyHolder {
  at: string[];
  /** The white space between its brackets. */
  gap: string;
}

/** Kitbag's entries lie at most this deep: the top level, `hooks`, and one event. */
const HOLDER_DEPTH = 2;

const isHolder = (node: Node): boolean => node.type === "object" || node.type === "array";
const isEmpty = (node: Node | undefined): node is Node =>
  node !== undefined && isHolder(node) && !node.children?.length;
const isFilled = (node: Node | undefined): boolean => node !== undefined && isHolder(node) && !isEmpty(node);
const inside = (text: string, { offset, length }: Node): string => text.slice(offset + 1, offset + length - 1);
const isAt = (at: string[]) => (holder: EmptyHolder) => JSON.stringify(holder.at) === JSON.stringify(at);

/** Gives a file with no value an object to hold entries. A file that had no final newline still has none. */
export function withRoot(text: string, path: string): string {
  if (parseJsoncTree(text, path)) return text;
  const eol = /\r?\n/.exec(text)?.[0] ?? "\n";
  return /^\uFEFF?$|\n$/.test(text) ? `${text}{}${eol}` : `${text}${eol}{}`;
}

function withoutRoot(text: string, { offset, length }: Node): string {
  const [before, after] = [text.slice(0, offset), text.slice(offset + length)];
  return after === "" ? before.replace(/\r?\n$/, "") : before + after.replace(/^\r?\n/, "");
}

/** Each holder's path with its node before and after an edit, the deepest first. */
function holdersOf(before: Node | undefined, after: Node | undefined, at: string[] = []): [string[], Node?, Node?][] {
  const members = after?.type === "object" && at.length < HOLDER_DEPTH ? (after.children ?? []) : [];
  const deeper = members.flatMap(({ children: [key, value] = [] }) =>
    holdersOf(before?.type === "object" ? childOf(before, key?.value) : undefined, value, [...at, key?.value]),
  );
  return [...deeper, [at, before, after]];
}

/** Removes the holders that an edit emptied, or puts back as they were those that are `known` as the user's. */
export function tidyHolders(was: string, edited: string, known: EmptyHolder[], path: string): string {
  let text = edited;
  const holders = holdersOf(parseJsoncTree(was, path), parseJsoncTree(edited, path));
  for (const [at, before, after] of holders) {
    // The top two levels can have been emptied by this loop.
    if (!isFilled(before) || !(isEmpty(after) || at.length < HOLDER_DEPTH)) continue;
    const node = text === edited ? after : findJsonNode(text, at, path);
    if (!isEmpty(node) || holdsComments(text, node)) continue;
    const gap = known.find(isAt(at))?.gap;
    if (gap !== undefined) text = text.slice(0, node.offset + 1) + gap + text.slice(node.offset + node.length - 1);
    else text = at.length > 0 ? removeJsonValue(text, at, path) : withoutRoot(text, node);
  }
  return text;
}

/** The user's empty holders that are filled once `was` has become `text`. */
export function filledHolders(was: string, text: string, known: EmptyHolder[], path: string): EmptyHolder[] {
  return holdersOf(parseJsoncTree(was, path), parseJsoncTree(text, path)).flatMap(([at, before, after]) => {
    if (!before || !isFilled(after)) return [];
    if (!isEmpty(before)) return known.find(isAt(at)) ?? [];
    return holdsComments(was, before) ? [] : [{ at, gap: inside(was, before) }];
  });
}
