import {
  attributeOf,
  type Branch,
  canShowTogether,
  type Declaration,
  type Element,
  type SourceFile,
  type StyleBlock,
} from "../model.js";
import { perObject } from "../remember.js";
import { isUnder } from "./conditions.js";
import { UNSEEN } from "./declaration.js";
import { elementFinder } from "./finder.js";
import { targetOf } from "./target.js";

export interface Style extends Declaration {
  block: StyleBlock;
  /** It holds only while the subject is hovered, focused or pressed. */
  isState: boolean;
}

/** One thing that is styled: an element, or what a selector picks. Its styles may lie in many blocks. */
export interface Subject {
  /** Without `:hover` and its like. Empty for an element's own styles. */
  selector: string;
  element?: Element;
  styles: Style[];
}

const STATE = /:(hover|active|focus(-visible|-within)?)(?![\w-])/g;
const STATE_VARIANT = /\b(hover|active|focus)\b/;
/** Tailwind variants that style something other than the element that bears the class. */
const ELSEWHERE = /^(before|after|backdrop|placeholder|marker|file|selection|\*+|\[&(.*[_>+~]|::).*|prose-.*)$/;
/** So many styles that never show together can only be the arms of one long conditional. */
const MOST_COMPARED = 100;

/** In source order. `@keyframes` and `@font-face` style nothing themselves, and are left out. */
export const subjectsOf = perObject((file: SourceFile): readonly Subject[] => gather(file.styles));

function gather(blocks: readonly StyleBlock[]): Subject[] {
  const found: Subject[] = [];
  const owners = new Map<Element | StyleBlock | undefined, Map<string, Subject>>();
  // Each mixin and each styled component has a `&` of its own.
  let opening: StyleBlock | undefined;
  for (const block of blocks) {
    if (isUnder(block, "keyframes") || isUnder(block, "font-face")) continue;
    const { element, selectors, conditions } = block;
    if (selectors[0] === "&" && conditions.every(({ text }) => text.startsWith("@mixin"))) opening = block;
    const variants = conditions.filter(({ kind }) => kind === "variant").map(({ text }) => text);
    const part = variants
      .filter((text) => ELSEWHERE.test(text))
      .map((text) => `::${text}`)
      .join("");
    for (const written of element ? [""] : selectors) {
      const plain = written.replace(STATE, "");
      const selector = plain + part;
      const owner = element ?? (selector.includes("&") ? opening : undefined);
      const owned = owners.get(owner) ?? new Map<string, Subject>();
      const subject = owned.get(selector) ?? { selector, element, styles: [] };
      if (!owned.has(selector)) found.push(subject);
      owners.set(owner, owned.set(selector, subject));
      const isState = plain !== written || variants.some((text) => STATE_VARIANT.test(text));
      // Spelled out, since V8 copies a spread with further keys many times slower.
      for (const { property, value, line, evidence } of block.declarations) {
        subject.styles.push({ property, value, line, evidence, block, isState });
      }
    }
  }
  return found;
}

export function stylesOf({ styles }: Subject, property: RegExp): Style[] {
  return styles.filter((style) => property.test(style.property));
}

export function hasStyle({ styles }: Subject, property: RegExp, value = /./): boolean {
  return styles.some((style) => property.test(style.property) && value.test(style.value));
}

/** Whether a mixin or a spread may give it styles that cannot be seen. */
export function isOpenEnded({ styles }: Subject): boolean {
  return styles.some(({ property }) => property === UNSEEN);
}

export function isFloating(subject: Subject): boolean {
  return hasStyle(subject, /^position$/, /absolute|fixed/);
}

export function isSquare(subject: Subject): boolean {
  const [width] = stylesOf(subject, /^(width|inline-size)$/);
  const [height] = stylesOf(subject, /^(height|block-size)$/);
  return (width && width.value === height?.value) || hasStyle(subject, /^aspect-ratio$/, /^1( ?\/ ?1)?$/);
}

/** The element that bears the styles, or those of the file that the selector names by class or id. */
export function elementsOf(subject: Subject, file: SourceFile): readonly Element[] {
  if (subject.element) return subject.selector ? [] : [subject.element];
  if (file.elements.length === 0) return [];
  const target = targetOf(subject.selector);
  if (target.pseudoElement || (!target.id && target.classes.length === 0)) return [];
  return elementFinder(file)(target);
}

/** What the author calls an element: its tag, classes, id and role. */
export function namesOf(element: Element): string {
  const attributes = ["id", "role"].map((name) => attributeOf(element, name).attribute?.text ?? "");
  return [element.tag, ...element.classes.map(({ name }) => name), ...attributes].join(" ");
}

/** What the author calls a subject: its element's names, or else its selector. */
export function nameOf({ element, selector }: Subject): string {
  return element ? namesOf(element) : selector;
}

function branchOf({ block }: Style): Branch {
  return [...(block.element?.branch ?? []), ...(block.branch ?? [])];
}

/** For a rule that counts: the first of at least `least` styles that can show together, each written once. */
export function firstOfMany(picked: readonly (Style | undefined)[], least: number): Style[] {
  const styles = [...new Map(picked.flatMap((style) => (style ? [[style.block, style]] : []))).values()];
  styles.splice(MOST_COMPARED);
  for (const [index, first] of styles.entries()) {
    const together = [first];
    for (const next of styles.slice(index + 1)) {
      if (together.every((other) => canShowTogether(branchOf(other), branchOf(next)))) together.push(next);
      if (together.length >= least) return [first];
    }
  }
  return [];
}

/** For a rule that reports once a file. */
export function earliest<Hit extends { line: number }>(hits: readonly Hit[]): Hit[] {
  return hits.toSorted((a, b) => a.line - b.line).slice(0, 1);
}

export const declarationsOf = perObject((file: SourceFile): readonly Declaration[] =>
  file.styles.flatMap(({ declarations }) => declarations),
);
