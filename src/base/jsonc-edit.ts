// jsonc-parser's own `modify` drops and moves the comments of neighbours, so these edits splice the text instead.
import { isDeepStrictEqual } from "node:util";
import { type Node, stripComments } from "jsonc-parser";
import { UserError } from "./errors.js";
import { childOf, jsonValueOf, lineAt, memberOf, parseJsoncTree } from "./jsonc.js";

/** Keys, and positions in arrays. */
export type JsonPath = readonly (string | number)[];

interface Style {
  eol: string;
  /** One level of indentation. */
  unit: string;
}

/**
 * Sets one value and creates missing parents; a parent that is not an object is a `JSON_INVALID` error.
 * A position past the end of an array appends. An array that keeps an item or holds comments is edited item by item.
 * Any other value is replaced whole.
 */
export function setJsonValue(text: string, at: JsonPath, value: unknown, path: string): string {
  const wanted: unknown = JSON.parse(JSON.stringify(value));
  const root = parseJsoncTree(text, path);
  const style = styleOf(text, root);
  if (!root) {
    const head = text.trim() === "" ? text.replace(/[^\uFEFF]/g, "") : text.replace(/(?<!\n)$/, style.eol);
    return head + render(nest(at, wanted), style, "") + style.eol;
  }

  let node = root;
  for (const [depth, key] of at.entries()) {
    if (node.type !== (typeof key === "number" ? "array" : "object")) {
      const name = depth === 0 ? "The top level" : `"${at.slice(0, depth).join(".")}"`;
      const shape = typeof key === "number" ? "a list" : "an object";
      throw new UserError("JSON_INVALID", `${name} must be ${shape}`, {
        path,
        line: lineAt(text, node.offset),
        hint: `Make it ${shape}, or remove it.`,
      });
    }
    const child = childOf(node, key);
    if (!child)
      return append(text, node, style, nest(at.slice(depth + 1), wanted), typeof key === "string" ? key : undefined);
    node = child;
  }

  if (isDeepStrictEqual(jsonValueOf(node), wanted)) return text;
  if (node.type === "array" && Array.isArray(wanted)) {
    const edited = editArray(text, node, wanted, style, (current) => findJsonNode(current, at, path));
    if (edited !== undefined) return edited;
  }
  return splice(text, node.offset, endOf(node), render(wanted, style, ownIndent(text, node)));
}

/** Removes one key with its value; the comments around it stay, and so does its parent. A missing key is no error. */
export function removeJsonValue(text: string, at: JsonPath, path: string): string {
  const node = findJsonNode(text, at, path);
  return node ? cut(text, memberOf(node)) : text;
}

export function findJsonNode(text: string, at: JsonPath, path: string): Node | undefined {
  return at.reduce<Node | undefined>((node, key) => node && childOf(node, key), parseJsoncTree(text, path));
}

export function holdsComments(text: string, node: Node): boolean {
  const inside = text.slice(node.offset, endOf(node));
  return /\/[/*]/.test(inside) && stripComments(inside, " ") !== inside;
}

/** Cuts the items that are not wanted and appends the missing ones. Undefined when there is nothing to keep. */
function editArray(
  text: string,
  array: Node,
  wanted: unknown[],
  style: Style,
  reparse: (text: string) => Node | undefined,
): string | undefined {
  const items = array.children ?? [];
  const unwanted: number[] = [];
  let kept = 0;
  for (const [index, item] of items.entries()) {
    if (isDeepStrictEqual(jsonValueOf(item), wanted[kept])) kept++;
    else unwanted.unshift(index);
  }
  const hasComments = [undefined, ...items].some((item) => marksAfter(text, array, item).some(isComment));
  if (kept === 0 && !hasComments) return undefined;

  let result = text;
  for (const index of unwanted) {
    const item = reparse(result)?.children?.[index];
    if (item) result = cut(result, item);
  }
  for (const value of wanted.slice(kept)) {
    const current = reparse(result);
    if (current) result = append(result, current, style, value);
  }
  return result;
}

/** Adds a last member, after any closing comments so that each stays with its neighbour. `cut` undoes it. */
function append(text: string, parent: Node, style: Style, value: unknown, key?: string): string {
  const member = (indent?: string) =>
    (key === undefined ? "" : `${JSON.stringify(key)}: `) + render(value, style, indent);
  const inside = parent.offset + 1;
  if (parent.length === 2) {
    const outer = ownIndent(text, parent);
    if (outer === undefined) return splice(text, inside, inside, member());
    const indent = outer + style.unit;
    return splice(text, inside, inside, style.eol + indent + member(indent) + style.eol + outer);
  }

  const last = parent.children?.at(-1);
  const marks = marksAfter(text, parent, last);
  const contentEnd = marks.at(-1)?.end ?? (last ? endOf(last) : inside);
  const blanksToLineEnd = /^[ \t]*(?=[\r\n])/.exec(text.slice(contentEnd))?.[0];
  const fallback = blanksToLineEnd === undefined ? undefined : lineIndent(text, parent.offset) + style.unit;
  const indent = (last && ownIndent(text, last)) ?? fallback;
  const trailingComma = marks.some(isComma);

  const offset = contentEnd + (blanksToLineEnd?.length ?? 0);
  const lead = indent === undefined ? " " : style.eol + indent;
  const added = splice(text, offset, offset, lead + member(indent) + (trailingComma ? "," : ""));
  return last && !trailingComma ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Removes a property or an item, with one comma and the space that set it apart. */
function cut(text: string, member: Node): string {
  const { parent } = member;
  if (!parent?.children) return text;
  const previous = parent.children[parent.children.indexOf(member) - 1];
  const marksBefore = marksAfter(text, parent, previous);
  const ownComma = marksAfter(text, parent, member).find(isComma);
  const comma = ownComma ?? marksBefore.find(isComma);

  // The comma goes first, so that a line holding nothing else is seen to be empty.
  const rest = comma ? splice(text, comma.start, comma.end) : text;
  const start = member.offset - (comma && !ownComma ? 1 : 0);
  let before = rest.slice(0, start);
  let after = rest.slice(start + member.length);

  const outer = ownIndent(text, parent);
  if (outer !== undefined && parent.children.length === 1) {
    // What `append` made of `{}` becomes `{}` again.
    const inside = parent.offset + 1;
    const closing = after.slice(0, after.length - (text.length - endOf(parent)) - 1);
    if (/^\r?\n[ \t]*$/.test(before.slice(inside)) && closing.replace(/^\r?\n/, "\n") === `\n${outer}`) {
      return splice(text, inside, endOf(parent) - 1);
    }
  }

  const endsLine = /^[ \t]*[\r\n]/.test(after);
  const closesParent = /^[ \t]*[}\]]/.test(after);
  const startsLine = ownIndent(text, member) !== undefined;
  // A bracket that joined the line of a `//` comment would become part of that comment.
  const followsLineComment = marksBefore.at(-1)?.text.startsWith("//");
  if (endsLine || (closesParent && !(startsLine && followsLineComment))) {
    before = before.replace(/(\r?\n)?[ \t]*$/, "");
    if (!endsLine) return before + after;
  }
  after = after.replace(/^[ \t]*/, "");
  return before + after;
}

interface Mark {
  text: string;
  start: number;
  end: number;
}

const isComma = (mark: Mark) => mark.text === ",";
const isComment = (mark: Mark) => !isComma(mark);

/** The comments and the comma that follow `member`, or else the opening bracket. The tree records neither. */
function marksAfter(text: string, parent: Node, member: Node | undefined): Mark[] {
  const pattern = /\s*(,|\/\/[^\r\n]*|\/\*[\s\S]*?\*\/)/y;
  pattern.lastIndex = member ? endOf(member) : parent.offset + 1;
  const marks: Mark[] = [];
  for (let mark = pattern.exec(text)?.[1]; mark; mark = pattern.exec(text)?.[1]) {
    marks.push({ text: mark, start: pattern.lastIndex - mark.length, end: pattern.lastIndex });
  }
  return marks;
}

/** Without `indent`, the value goes on one line. */
function render(value: unknown, style: Style, indent?: string): string {
  if (!isContainer(value)) return JSON.stringify(value);
  const isArray = Array.isArray(value);
  const entries = Object.entries(value);
  if (entries.length === 0) return isArray ? "[]" : "{}";

  const oneLine = indent === undefined || (isArray && !value.some(isContainer));
  const inner = oneLine ? undefined : indent + style.unit;
  const members = entries.map(
    ([key, item]) => (isArray ? "" : `${JSON.stringify(key)}: `) + render(item, style, inner),
  );
  if (oneLine) return isArray ? `[${members.join(", ")}]` : `{ ${members.join(", ")} }`;
  const body = members.map((member) => style.eol + inner + member).join(",") + style.eol + indent;
  return isArray ? `[${body}]` : `{${body}}`;
}

function isContainer(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function nest(keys: JsonPath, value: unknown): unknown {
  return keys.reduceRight<unknown>((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);
}

function styleOf(text: string, root: Node | undefined): Style {
  const indents = root?.children?.map((child) => ownIndent(text, child));
  return { eol: /\r?\n/.exec(text)?.[0] ?? "\n", unit: indents?.find((indent) => indent !== undefined) ?? "  " };
}

/** The indentation of a member that starts its line, or of the root. Undefined for one that shares a line. */
function ownIndent(text: string, node: Node): string | undefined {
  const { offset, parent } = memberOf(node);
  const indent = lineIndent(text, offset);
  return !parent || text[offset - indent.length - 1] === "\n" ? indent : undefined;
}

function lineIndent(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}
