import { posix } from "node:path";
import { selfOrAround } from "../kin.js";
import { attributeOf, type Declaration, type Element, type SourceFile, type StyleBlock } from "../model.js";
import { perObject } from "../remember.js";
import { namesOf, type Style, type Subject } from "./subjects.js";
import { isUnknown, layersOf } from "./values.js";

export const LAYOUT_PROPERTY =
  /^((min-|max-)?(width|height|inline-size|block-size)|top|right|bottom|left|flex-basis|(inset|margin|padding)(-[a-z-]+)?)$/;
export const TRANSFORM_PROPERTY = /^(-webkit-)?(transform|translate|scale|rotate)$/;

const TIME = /^-?[\d.]+m?s$/;
const NO_PROPERTY = /^(ease(-in|-out|-in-out)?|linear|step-(start|end)|allow-discrete|normal)$|\(/;

/** The properties that a declaration transitions. A shorthand that names none means `all`. */
export function transitioned({ property, value }: Declaration): string[] {
  if (property !== "transition" && property !== "transition-property") return [];
  return layersOf(value).flatMap((words) => {
    const duration = words.find((word) => TIME.test(word));
    const names = words.filter((word) => /^-?[a-z][a-z-]*$|^--/.test(word) && !NO_PROPERTY.test(word));
    const isInstant = duration !== undefined && Number.parseFloat(duration) === 0 && !isUnknown(value);
    if (isInstant) return [];
    return names.length === 0 && duration && !isUnknown(words.join(" ")) ? ["all"] : names;
  });
}

/** `transition: 0.2s` is often narrowed by a `transition-property` after it. */
export function transitionsAll({ declarations }: StyleBlock): Declaration[] {
  const last = declarations.findLast(({ property }) => property === "transition" || property === "transition-property");
  return last && transitioned(last).includes("all") ? [last] : [];
}

export type Change = "layout" | "transform" | "other";

function changeOf({ property }: Style): Change {
  if (LAYOUT_PROPERTY.test(property)) return "layout";
  return TRANSFORM_PROPERTY.test(property) ? "transform" : "other";
}

/** What changes when the subject is hovered, focused or pressed, or with a condition. */
export const changesOf = perObject(
  ({ styles }: Subject): ReadonlySet<Change> =>
    new Set(styles.filter(({ isState, block }) => isState || block.branch?.length).map(changeOf)),
);

const endsWithAll = perObject((block: StyleBlock) => transitionsAll(block).length > 0);

/** Whether the style is a transition of `all` that may reach such a change. With no change in sight, any may come. */
export function allMayReach(subject: Subject, style: Style, reached: readonly Change[]): boolean {
  if (!transitioned(style).includes("all") || !endsWithAll(style.block)) return false;
  const changes = changesOf(subject);
  return changes.size === 0 || reached.some((change) => changes.has(change));
}

const ANIMATION_WORD =
  /^(none|infinite|(alternate-)?reverse|alternate|forwards|backwards|both|running|paused|inherit|initial|unset|revert)$/;

/** The names of the keyframes that a declaration plays. */
export function animationNames({ property, value }: Declaration): string[] {
  if (property !== "animation" && property !== "animation-name") return [];
  return layersOf(value)
    .flat()
    .filter((word) => /^[a-z_][\w-]*$/.test(word) && !NO_PROPERTY.test(word) && !ANIMATION_WORD.test(word));
}

/** The declarations of each `@keyframes` in the file, by its name in lower case. */
export function keyframesOf(file: SourceFile): Map<string, Declaration[]> {
  const found = new Map<string, Declaration[]>();
  for (const { conditions, declarations } of file.styles) {
    const name = conditions.find(({ kind }) => kind === "keyframes")?.text.toLowerCase();
    if (name === undefined) continue;
    const all = found.get(name) ?? [];
    for (const declaration of declarations) all.push(declaration);
    found.set(name, all);
  }
  return found;
}

const WAITING =
  /spin|(?<!down|up)load(er|ing)|progress|skeleton|shimmer|busy|pending|throbber|indeterminate|typing|speaking|caret|cursor(?!-)|placeholder(?!:)/i;

const isInWaiting = selfOrAround(
  (around) => WAITING.test(namesOf(around)) || attributeOf(around, "aria-busy").attribute !== undefined,
);

/** Whether it is a spinner, a skeleton or the like, which ends with the wait that it shows. */
export function showsWaiting({ selector, element }: Subject, style: Style, file: SourceFile): boolean {
  // A logo spins as well, so keyframes of that name prove no wait.
  const played = style.value.replace(/spin(?!ner)/gi, "");
  if ([selector, played, posix.basename(file.path)].some((text) => WAITING.test(text))) return true;
  // Tailwind's documented skeleton: pulsing boxes that hold nothing.
  if (element && style.evidence.includes("animate-pulse") && isEmpty(element)) return true;
  return isInWaiting(element);
}

function isEmpty({ tag, children }: Element): boolean {
  return tag === "div" && children.every((child) => child.kind === "element" && isEmpty(child));
}
