import type { Node as Code, TaggedTemplateExpression } from "@babel/types";
import type { Branch, Element } from "../model.js";
import { lineBreaksIn, UNKNOWN_VALUE } from "../styles/declaration.js";
import { type StyleEntry, styleAttributeBlocks, styleObjectBlocks } from "../styles/inline.js";
import { parseStyles } from "../styles/sheet.js";
import { definitionOf } from "./bindings.js";
import {
  bare,
  dottedName,
  entriesOf,
  isCall,
  isMember,
  isNothing,
  keyName,
  literalText,
  type Piece,
  sourceOf,
  spanOf,
  stringPieces,
  templatePieces,
} from "./code.js";
import { fork, type Reading } from "./reading.js";

/** How much of a sheet is read to tell what a hole stands for. All of it, for each hole, would take quadratic time. */
const AROUND_HOLE = { before: 200, after: 400, pieces: 12 };

/** `css`, `styled.a`, `styled(Link).attrs({})` and their like. */
function isCssTag(tag: Code): boolean {
  const node = bare(tag);
  if (node.type === "Identifier") return /^(css|keyframes|createGlobalStyle|injectGlobal)$/.test(node.name);
  if (isCall(node)) return dottedName(node.callee) === "styled" || isCssTag(node.callee);
  return isMember(node) && (dottedName(node.object) === "styled" || isCssTag(node.object));
}

export function isCssCall(code: Code): boolean {
  return isCall(code) && isCssTag(code.callee) && !/(^|\.)(attrs|withConfig)$/.test(dottedName(code.callee));
}

/** The text with `fill` for its holes, and every written piece still on its own line. */
function joinPieces({ source }: Reading, pieces: Piece[], fill: (before: string, after: string) => string) {
  const firstLine = source.lineAt(pieces.find((piece) => piece.text !== undefined)?.start ?? 0);
  let [text, line] = ["", firstLine];
  for (const [index, piece] of pieces.entries()) {
    if (piece.text === undefined) {
      const after = pieces.slice(index + 1, index + AROUND_HOLE.pieces).map((next) => next.text ?? "x");
      text += fill(text.slice(-AROUND_HOLE.before), after.join("").slice(0, AROUND_HOLE.after));
      continue;
    }
    const missing = Math.max(source.lineAt(piece.start) - line, 0);
    text += "\n".repeat(missing) + piece.text;
    line += missing + lineBreaksIn(piece.text);
  }
  return { text, firstLine };
}

/** What keeps a sheet valid in place of a hole: a value, a part of a name, or a whole run of declarations. */
function fillInSheet(before: string, after: string): string {
  const statement = /[^;{}]*$/.exec(before.replace(/\/\*.*?\*\/|(?<=^|\s)\/\/.*?\n/gs, ""))?.[0] ?? "";
  const opensRule = /^([^;{}\n]*,\n)*[^;{}\n]*(\n\s*)?\{/.test(after);
  if (statement.trim()) return statement.includes(":") && !opensRule ? UNKNOWN_VALUE : "unknown";
  return opensRule || /^[\w-]*\s*:/.test(after) ? "unknown" : "@include unknown;";
}

/** Reads a sheet that may have holes, or notes it as unread. */
export function readSheet(reading: Reading, pieces: Piece[], language: string, keyframes = false): void {
  const { text, firstLine } = joinPieces(reading, pieces, fillInSheet);
  if (!text.trim()) return;
  const sheet = keyframes ? `@keyframes unnamed {${text}}` : text;
  const { blocks = [], failure } = parseStyles(sheet, language, firstLine);
  if (failure) reading.file.unread.push(failure);
  for (const block of blocks) reading.file.styles.push(block);
}

/** Reads a styled-components or Emotion template; false for any other. */
export function readCssTemplate(reading: Reading, { tag, quasi }: TaggedTemplateExpression): boolean {
  if (!isCssTag(tag)) return false;
  // Prettier writes `&:${state}` with a space.
  const pieces = templatePieces(quasi).map((piece) =>
    piece.text === undefined ? piece : { ...piece, text: piece.text.replace(/&: $/, "&:") },
  );
  // css`1px solid` is a value, for use in another template.
  const isValue = dottedName(tag) === "css" && !pieces.some(({ text = "" }) => /[:;{]/.test(text));
  if (!isValue) readSheet(reading, pieces, "scss", dottedName(tag) === "keyframes");
  return true;
}

/** One entry for each value that `code` can have. */
export function styleEntries(reading: Reading, entry: Omit<StyleEntry, "value">, pieces: Piece[]): StyleEntry[] {
  const code = pieces.length === 1 && pieces[0]?.code ? bare(pieces[0].code) : undefined;
  if (code?.type === "ConditionalExpression") {
    const [then, otherwise] = fork(reading, entry.branch ?? [], sourceOf(reading.source, code.test));
    return [
      ...styleEntries(reading, { ...entry, branch: then }, [{ code: code.consequent }]),
      ...styleEntries(reading, { ...entry, branch: otherwise }, [{ code: code.alternate }]),
    ];
  }
  if (code && isNothing(code)) return [];
  const parts = code ? stringPieces(code) : pieces;
  if (parts) return [{ ...entry, value: parts.map(({ text }) => text ?? UNKNOWN_VALUE).join("") }];
  const number = Number(code && literalText(code));
  return [{ ...entry, value: Number.isNaN(number) ? undefined : number }];
}

function objectEntries(reading: Reading, object: Code & { properties: Code[] }, branch: Branch): StyleEntry[] {
  return object.properties.flatMap((property) => {
    const entry = { ...reading.source.locate(spanOf(property)), branch };
    if (property.type !== "ObjectProperty") return [{ ...entry, key: undefined, value: undefined }];
    if (bare(property.value).type === "ObjectExpression") return [];
    return styleEntries(reading, { ...entry, key: keyName(property.key, property.computed) }, [
      { code: property.value },
    ]);
  });
}

/** The value of `style`: text, an object, or a choice or list of those. */
export function readInlineStyle(reading: Reading, element: Element, pieces: Piece[], branch: Branch = []): void {
  const { file, source } = reading;
  if (pieces.some(({ text }) => text !== undefined)) {
    const { text, firstLine } = joinPieces(reading, pieces, () => UNKNOWN_VALUE);
    file.styles.push(...styleAttributeBlocks(text, firstLine, element, branch));
    return;
  }
  if (!pieces[0]?.code) return;
  const written = bare(pieces[0].code);
  const definition = definitionOf(reading, written);
  const code = definition?.type === "ObjectExpression" ? definition : written;
  const read = (inner: Code, when: Branch): void => readInlineStyle(reading, element, [{ code: inner }], when);
  if (code.type === "ObjectExpression") {
    file.styles.push(...styleObjectBlocks(objectEntries(reading, code, branch), element));
  } else if (code.type === "ArrayExpression") {
    for (const item of code.elements) if (item) read(item, branch);
  } else if (code.type === "ConditionalExpression") {
    const [then, otherwise] = fork(reading, branch, sourceOf(source, code.test));
    read(code.consequent, then);
    read(code.alternate, otherwise);
  } else if (code.type === "LogicalExpression" && code.operator === "&&") {
    read(code.right, fork(reading, branch, sourceOf(source, code.left))[0]);
  } else if (!isNothing(code)) {
    const inner = stringPieces(code);
    const unseen = { key: undefined, value: undefined, branch, ...source.locate(spanOf(code)) };
    if (inner) readInlineStyle(reading, element, inner, branch);
    else file.styles.push(...styleObjectBlocks([unseen], element));
  }
}

/** Emotion's object form, in which a key may be a selector or an at-rule. `path` holds the keys round it. */
export function readCssObject(reading: Reading, written: Code, path: string[] = []): void {
  const node = bare(written);
  const code = node.type === "ArrowFunctionExpression" ? bare(node.body) : node;
  if (code.type !== "ObjectExpression") return;
  // An empty sheet of the same shape resolves the nesting.
  const shape = `${path.map((key) => `${key}{`).join("")}a:b${"}".repeat(path.length)}`;
  const scope = parseStyles(shape, "scss").blocks?.[0];
  if (!scope) return;
  for (const block of styleObjectBlocks(objectEntries(reading, code, []))) {
    reading.file.styles.push({ ...block, selectors: scope.selectors, conditions: scope.conditions });
  }
  for (const { name, value } of entriesOf(code)) {
    if (bare(value).type === "ObjectExpression") readCssObject(reading, value, [...path, name.replace(/^:/, "&:")]);
  }
}
