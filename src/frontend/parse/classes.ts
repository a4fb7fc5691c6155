import type { Node as Code } from "@babel/types";
import type { Branch, ClassName } from "../model.js";
import { definitionOf } from "./bindings.js";
import {
  bare,
  dottedName,
  entriesOf,
  isCall,
  isMember,
  keyName,
  literalText,
  type Piece,
  sourceOf,
  spanOf,
  stringPieces,
  templatePieces,
} from "./code.js";
import { fork, type Reading } from "./reading.js";

const JOINS_CLASSES = /^(clsx|cn|cx|classnames|classNames|twMerge|twJoin|tw)$/;
const DEFINES_VARIANTS = /^(cva|tv)$/;

/** Whether other text touches it on that side, as in `btn-${size}`. The word there is only part of a name. */
interface Glue {
  before: boolean;
  after: boolean;
}

const FREE: Glue = { before: false, after: false };

interface Gathering {
  reading: Reading;
  names: ClassName[];
  followed: Set<Code>;
}

export function isClassCall(code: Code): boolean {
  if (code.type === "TaggedTemplateExpression") return /^tw(\.\w+)?$/.test(dottedName(code.tag));
  const callee = isCall(code) ? dottedName(code.callee) : "";
  return JOINS_CLASSES.test(callee) || DEFINES_VARIANTS.test(callee);
}

/** Whether `edge` matches whatever the piece turns out to be. */
function always(edge: RegExp, { text, code }: Piece): boolean {
  if (code?.type === "ConditionalExpression") {
    return always(edge, { code: code.consequent }) && always(edge, { code: code.alternate });
  }
  const known = text ?? (code && literalText(code));
  return known !== undefined && edge.test(known);
}

function addWords({ reading, names }: Gathering, text: string, start: number, branch: Branch, glue: Glue): void {
  for (const { 0: name, index } of text.matchAll(/\S+/g)) {
    if ((glue.before && index === 0) || (glue.after && index + name.length === text.length)) continue;
    // Escapes and entities are longer in the source, so the word may be further on.
    const written = reading.source.text.slice(start + index, start + index + name.length + 200).indexOf(name);
    names.push({ name, line: reading.source.lineAt(start + index + Math.max(written, 0)), branch });
  }
}

function addPieces(gathering: Gathering, all: Piece[], branch: Branch, outer: Glue): void {
  const pieces = all.filter(({ text }) => text !== "");
  for (const [index, piece] of pieces.entries()) {
    const [previous, next] = [pieces[index - 1], pieces[index + 1]];
    const before = previous ? !always(/(^|\s)$/, previous) : outer.before;
    const after = next ? !always(/^(\s|$)/, next) : outer.after;
    if (piece.text !== undefined) addWords(gathering, piece.text, piece.start, branch, { before, after });
    else if (piece.code) addCode(gathering, piece.code, branch, { before, after });
  }
}

/** Each of `options` on an arm of its own. */
function addOneOf(gathering: Gathering, options: Code | undefined, branch: Branch): void {
  const [taken] = fork(gathering.reading, []);
  for (const [arm, { value }] of entriesOf(options).entries()) {
    if (bare(value).type === "ObjectExpression") continue;
    addCode(gathering, value, [...branch, ...taken.map((choice) => ({ ...choice, arm }))]);
  }
}

/** An argument of `cva` or `tv`: base classes, or the table of variants. */
function addVariants(gathering: Gathering, argument: Code, branch: Branch): void {
  if (bare(argument).type !== "ObjectExpression") addCode(gathering, argument, branch);
  for (const { name, value } of entriesOf(argument)) {
    if (name === "base") addCode(gathering, value, branch);
    if (name === "slots") addOneOf(gathering, value, branch);
    if (name === "variants") for (const variant of entriesOf(value)) addOneOf(gathering, variant.value, branch);
    if (name !== "compoundVariants" || value.type !== "ArrayExpression") continue;
    for (const entry of value.elements.flatMap((compound) => entriesOf(compound ?? undefined))) {
      if (/^class(Name)?$/.test(entry.name)) addCode(gathering, entry.value, fork(gathering.reading, branch)[0]);
    }
  }
}

function addCall(gathering: Gathering, code: Code & { callee: Code; arguments: Code[] }, branch: Branch): void {
  const callee = dottedName(code.callee);
  if (isClassCall(code)) {
    gathering.reading.taken.add(code);
    const add = DEFINES_VARIANTS.test(callee) ? addVariants : addCode;
    for (const argument of code.arguments) add(gathering, argument, branch);
  } else if (isMember(code.callee) && /(^|\.)(join|filter|trim)$/.test(callee)) {
    addCode(gathering, code.callee.object, branch);
  } else {
    const definition = definitionOf(gathering.reading, code.callee);
    if (definition && isClassCall(definition)) addCode(gathering, code.callee, branch);
  }
}

/** `{ active: isActive }` */
function addToggles(gathering: Gathering, code: Extract<Code, { type: "ObjectExpression" }>, branch: Branch): void {
  for (const property of code.properties) {
    if (property.type !== "ObjectProperty" || literalText(property.value) === "false") continue;
    const isOn = literalText(property.value) === "true";
    const [when] = isOn
      ? [branch]
      : fork(gathering.reading, branch, sourceOf(gathering.reading.source, property.value));
    const name = keyName(property.key, property.computed);
    if (name === undefined) addCode(gathering, property.key, when);
    else addWords(gathering, name, spanOf(property.key).start, when, FREE);
  }
}

function addCode(gathering: Gathering, expression: Code, branch: Branch, glue = FREE): void {
  const { reading, followed } = gathering;
  const code = bare(expression);
  const pieces = stringPieces(code);
  if (pieces) {
    addPieces(gathering, pieces, branch, glue);
  } else if (code.type === "ConditionalExpression") {
    const [then, otherwise] = fork(reading, branch, sourceOf(reading.source, code.test));
    addCode(gathering, code.consequent, then, glue);
    addCode(gathering, code.alternate, otherwise, glue);
  } else if (code.type === "LogicalExpression") {
    const [then, otherwise] = fork(reading, branch, sourceOf(reading.source, code.left));
    if (code.operator !== "&&") addCode(gathering, code.left, then, glue);
    addCode(gathering, code.right, code.operator === "&&" ? then : otherwise, glue);
  } else if (code.type === "ArrayExpression") {
    for (const item of code.elements) if (item) addCode(gathering, item, branch);
  } else if (code.type === "ObjectExpression") {
    addToggles(gathering, code, branch);
  } else if (isCall(code)) {
    addCall(gathering, code, branch);
  } else if (code.type === "TaggedTemplateExpression" && isClassCall(code)) {
    reading.taken.add(code);
    addPieces(gathering, templatePieces(code.quasi), branch, glue);
  } else {
    const definition = definitionOf(reading, code);
    if (!definition || followed.has(definition)) return;
    followed.add(definition);
    addCode(gathering, definition, branch, glue);
  }
}

/** The whole class names that are written out in a value, or in the file's constants that it names. */
export function classesIn(reading: Reading, pieces: Piece[]): ClassName[] {
  const gathering: Gathering = { reading, names: [], followed: new Set() };
  addPieces(gathering, pieces, [], FREE);
  return gathering.names;
}
