import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { overLimit, UserError } from "./errors.js";
import { hasConflict } from "./merge-conflict.js";
import { MOST_LEVELS } from "./records.js";
import { count } from "./text.js";

const PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidNumberFormat: "a number is malformed",
  PropertyNameExpected: "expected a key in double quotes",
  ValueExpected: "expected a value",
  ColonExpected: "expected a colon",
  CommaExpected: "expected a comma",
  CloseBraceExpected: "expected a closing }",
  CloseBracketExpected: "expected a closing ]",
  EndOfFileExpected: "expected the end of the file",
  UnexpectedEndOfComment: "a comment is never closed",
  UnexpectedEndOfString: "a string is never closed",
  UnexpectedEndOfNumber: "a number is malformed",
  InvalidUnicode: "a \\u escape needs four hex digits",
  InvalidEscapeCharacter: "a backslash in a string must be written \\\\",
  InvalidCharacter: "a string holds a tab or another control character",
};

/** Each costs a node or an error, and a file of nothing else would use up the memory. */
export const MOST_TOKENS = 2_000_000;
const MOST_KEYS_SEARCHED = 32;

function refuseManyTokens(text: string, path: string): void {
  if (text.length <= MOST_TOKENS) return;
  const scanner = createScanner(text, true);
  for (let tokens = 0; scanner.getPosition() < text.length; tokens++) {
    if (tokens > MOST_TOKENS) throw overLimit(`The JSON has more than ${count(MOST_TOKENS, "token")}`, { path });
    scanner.scan();
  }
}

/** Allows comments and trailing commas. Text with no value gives undefined; a duplicate key is an error. */
export function parseJsonc(text: string, path: string): unknown {
  const root = parseJsoncTree(text, path);
  return root && jsonValueOf(root);
}

/** The line of the deepest key or item that exists on the way to `keys`. */
export function lineOfJsonPath(text: string, keys: PropertyKey[]): number | undefined {
  let node = tolerantTree(text, []);
  if (!node) return undefined;
  for (const key of keys) {
    const child: Node | undefined = childOf(node, key);
    if (!child) break;
    node = child;
  }
  return lineAt(text, memberOf(node).offset);
}

/** As strict as `parseJsonc`. Offsets count the BOM, so they index `text` itself. */
export function parseJsoncTree(text: string, path: string): Node | undefined {
  const invalid = (problem: string, offset: number, hint = "Correct that line and run the command again.") =>
    new UserError("JSON_INVALID", `Not valid JSON: ${problem}`, { path, line: lineAt(text, offset), hint });

  const tooDeep = (offset: number) => invalid(`it is nested too deeply, past ${MOST_LEVELS} levels`, offset);

  const checkShape = ({ type, offset, children }: Node, levels: number): void => {
    if (!children) return;
    if (levels === MOST_LEVELS && type !== "property") throw tooDeep(offset);
    const seen = new Set<string>();
    for (const child of children) {
      if (type === "object") {
        const key = keyOf(child);
        if (seen.has(key)) throw invalid(`the key ${JSON.stringify(key)} appears twice`, child.offset, "Keep one.");
        seen.add(key);
      }
      checkShape(child, type === "property" ? levels : levels + 1);
    }
  };

  refuseManyTokens(text, path);
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = tolerantTree(text, errors);
    if (root && errors.length === 0) checkShape(root, 0);
  } catch (error) {
    // The parser recurses, so thousands of open brackets overflow the stack.
    throw error instanceof RangeError ? tooDeep(0) : error;
  }
  const [first] = errors;
  if (first) {
    if (hasConflict(text)) throw invalid("it has a merge conflict", first.offset);
    // A longer word may be a secret that lacks its quotes.
    const found =
      first.length <= 9 ? JSON.stringify(text.slice(first.offset, first.offset + first.length)) : "text without quotes";
    throw invalid(PROBLEMS[printParseErrorCode(first.error)] ?? `unexpected ${found}`, first.offset);
  }
  return root;
}

export function jsonValueOf(node: Node): unknown {
  const children = node.children ?? [];
  if (node.type === "array") return children.map(jsonValueOf);
  if (node.type === "property") return children[1] && jsonValueOf(children[1]);
  // fromEntries defines each key; assigning `__proto__` would set the prototype.
  if (node.type === "object") return Object.fromEntries(children.map((child) => [keyOf(child), jsonValueOf(child)]));
  return node.value;
}

/** For large objects, in which thousands of keys may be looked up. */
const membersByKey = new WeakMap<Node, Map<string, Node>>();

/** The value under a key of an object, or at an index of an array. */
export function childOf(node: Node, key: PropertyKey): Node | undefined {
  if (node.type === "array") return typeof key === "number" ? node.children?.[key] : undefined;
  const { children = [] } = node;
  if (children.length <= MOST_KEYS_SEARCHED) return children.find((one) => keyOf(one) === String(key))?.children?.[1];
  if (!membersByKey.has(node)) membersByKey.set(node, new Map(children.map((one) => [keyOf(one), one])));
  return membersByKey.get(node)?.get(String(key))?.children?.[1];
}

/** A value together with its key, if it has one. */
export function memberOf(node: Node): Node {
  return node.parent?.type === "property" ? node.parent : node;
}

function keyOf(property: Node): string {
  return property.children?.[0]?.value;
}

function tolerantTree(text: string, errors: ParseError[]): Node | undefined {
  // The parser rejects a BOM; a space in its place keeps every offset.
  return parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}
