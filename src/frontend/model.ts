/** The one picture of a source file that every rule reads, whatever its syntax. Comments are never part of it. */
export interface SourceFile {
  path: string;
  syntax: Syntax;
  /** The top of the tree. In a script, each separate piece of JSX is a root of its own. */
  roots: Node[];
  /** Every element of the tree, in source order. */
  elements: Element[];
  /** Every text of the tree, in source order. */
  texts: Text[];
  /** From style sheets, `<style>`, CSS in scripts, style attributes and classes. */
  styles: StyleBlock[];
  script: ScriptFacts;
  /** The embedded sheets, scripts and templates that could not be parsed. The model holds the rest. */
  unread: ParseFailure[];
}

export type Syntax = "html" | "jsx" | "vue" | "svelte" | "astro" | StyleLanguage;
export type StyleLanguage = "css" | "scss" | "less";

export interface ParseFailure {
  line: number;
  cause: string;
}

export type Parsed = { file: SourceFile; failure?: never } | { file?: never; failure: ParseFailure };

export interface Located {
  /** Counted from 1, in the whole file. */
  line: number;
  /** The source as it was written, on one line and shortened. */
  evidence: string;
}

/** One arm of a conditional. `fork` is unique in its file. */
export interface Choice {
  fork: number;
  arm: number;
}

/** The choices that lead to something, outermost first. Empty when it always shows. */
export type Branch = readonly Choice[];

export type Node = Element | Text | Unknown;

export interface Element extends Located {
  kind: "element";
  /** Lower case for HTML and SVG, as written for a component. */
  tag: string;
  /** A component, custom element or dynamic tag: what it renders is unknown. */
  isComponent: boolean;
  /** Handlers are not among them. Read one with `attributeOf`, which knows about spreads. */
  attributes: Attribute[];
  /** It may have attributes, handlers or children that cannot be seen here. */
  hasSpread: boolean;
  handlers: Handler[];
  /** The class names that are written out. Whether there are others shows in the `class` attribute's value. */
  classes: ClassName[];
  /** Wrappers that render nothing themselves (fragments, `<template v-if>`, blocks) are left out. */
  children: Node[];
  parent: Element | undefined;
  /** Includes the choices of its ancestors. */
  branch: Branch;
  /**
   * The top of a piece that shows wherever it is used: a JSX expression, a snippet, a named slot, a `<template>`.
   * When that top is a wrapper, it is kept with the tag `#fragment`.
   */
  isDetached: boolean;
}

export interface Attribute extends Located {
  /**
   * The HTML name in lower case: `className`, `:class` and `class:list` are all `class`. A Svelte action or a custom Vue
   * directive is `use:<name>`. One set to `undefined` is left out, and so is `muted={false}`, unlike `aria-hidden={false}`.
   */
  name: string;
  /** `""` when bare, `"true"` for `{true}`, `"0"` for `{0}`; undefined when it is not known before the code runs. */
  text: string | undefined;
  /** The literal pieces of the value, known or not: both arms of a ternary, the fixed parts of a template. */
  literals: string[];
}

export type Value =
  | { kind: "known"; text: string; attribute: Attribute }
  | { kind: "unknown"; attribute: Attribute | undefined }
  | { kind: "absent"; attribute?: never };

export interface Handler extends Located {
  /** The DOM name: `onClick`, `on:click` and `@click` are all `click`. */
  event: string;
  /** In Vue's words, whatever the syntax: `prevent`, `stop`, `self`, `enter`. */
  modifiers: string[];
  /**
   * `cancels`: it always prevents the default, and does nothing else or, on a paste, nothing with the clipboard.
   * `contains`: it only stops propagation, or is empty. `acts`: anything else, also when its code is elsewhere.
   */
  effect: "cancels" | "contains" | "acts";
}

export interface ClassName {
  name: string;
  line: number;
  /** The choices inside the class expression alone. */
  branch: Branch;
}

export interface Text {
  kind: "text";
  /** Entities decoded, white space collapsed and trimmed; never empty. */
  text: string;
  /** Of its first word. */
  line: number;
  parent: Element | undefined;
  branch: Branch;
}

/** Content that is not known before the code runs: an expression, a slot, a server's placeholder. */
export interface Unknown extends Located {
  kind: "unknown";
  parent: Element | undefined;
  branch: Branch;
}

export interface StyleBlock {
  /** With nesting resolved. Empty for an element's own styles and inside `@font-face`. */
  selectors: string[];
  /** Outermost first. */
  conditions: Condition[];
  declarations: Declaration[];
  line: number;
  /** Set when the block comes from this element's classes or `style`. */
  element?: Element;
  /** The choices inside the class or style expression that gave it. */
  branch?: Branch;
}

export interface Condition {
  kind: "media" | "supports" | "container" | "keyframes" | "font-face" | "variant" | "other";
  /** The at-rule's parameters, or the Tailwind variant. */
  text: string;
}

export interface Declaration extends Located {
  /** The CSS name in lower case. */
  property: string;
  value: string;
}

/** From scripts and from the expressions in markup. */
export interface ScriptFacts {
  /** Calls and `new`. */
  calls: Call[];
  /** Properties that are read, not assigned: `offsetWidth` in `box.offsetWidth`. */
  reads: PropertyRead[];
  /** Ternaries that choose between two strings. */
  ternaries: Ternary[];
  /** String literals and the fixed parts of templates, outside markup's own attributes and texts. */
  strings: Literal[];
  /** The modules that are imported. */
  imports: Literal[];
  /** `addEventListener("paste", …)` and `x.onpaste = …`, and handlers on `<svelte:window>` and its like. */
  listeners: Handler[];
}

/** `render`: directly in a component's body or markup. `loop`: in a loop, or a callback of `map` or `forEach`. */
export type Place = "render" | "loop" | "elsewhere";

export interface Call extends Located {
  /** The dotted path, as far as it is plain names: `toast.error`, `getBoundingClientRect` for `a().getBoundingClientRect`. */
  callee: string;
  place: Place;
}

export interface PropertyRead extends Located {
  name: string;
  place: Place;
}

export interface Ternary extends Located {
  /** The source of the condition. */
  test: string;
  arms: [string, string];
}

export interface Literal extends Located {
  text: string;
  /** The object key or variable that it is the value of. */
  key?: string;
}

export function attributeOf(element: Element, name: string): Value {
  const attribute = element.attributes.find((candidate) => candidate.name === name);
  if (attribute?.text !== undefined) return { kind: "known", text: attribute.text, attribute };
  return attribute || element.hasSpread ? { kind: "unknown", attribute } : { kind: "absent" };
}

/** False when the two take different arms of one conditional. */
export function canShowTogether(a: Branch, b: Branch): boolean {
  return !a.some((one) => b.some((other) => one.fork === other.fork && one.arm !== other.arm));
}

/** Whether `b` is sure to show whenever `a` does. */
export function implies(a: Branch, b: Branch): boolean {
  return b.every((needed) => a.some((made) => made.fork === needed.fork && made.arm === needed.arm));
}
