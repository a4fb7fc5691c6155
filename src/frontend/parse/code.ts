import type { Node as Code, Function as FunctionCode, TemplateLiteral } from "@babel/types";
import type { Snippet } from "./javascript.js";
import type { Source, Span } from "./source.js";

/** A value is a run of these: written text, and holes that code fills. A server's placeholder has no code. */
export type Piece = (Snippet & { code?: never }) | { code: Code | undefined; text?: never };

export const spanOf = (code: Code): Span => code as Span;

export function sourceOf({ text }: Source, code: Code): string {
  return text.slice(spanOf(code).start, spanOf(code).end);
}

const NOT_CODE = new Set(
  "type start end loc range extra typeAnnotation typeParameters typeArguments returnType".split(" "),
);
const LEAVES = new Set(["Identifier", "JSXIdentifier", "JSXText", "StringLiteral", "NumericLiteral", "BooleanLiteral"]);

/** Without types. */
export function childrenOf(code: Code): Code[] {
  const children: Code[] = [];
  if (LEAVES.has(code.type)) return children;
  for (const key of Object.keys(code)) {
    const value: unknown = NOT_CODE.has(key) ? null : code[key as keyof Code];
    if (Array.isArray(value)) {
      for (const item of value) if (item) children.push(item);
    } else if (typeof value === "object" && value !== null && "type" in value) children.push(value as Code);
  }
  return children;
}

/** Without the casts and assertions round it. */
export function bare(code: Code): Code {
  switch (code.type) {
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
    case "TypeCastExpression":
      return bare(code.expression);
    default:
      return code;
  }
}

const FUNCTIONS = new Set([
  "ArrowFunctionExpression",
  "FunctionExpression",
  "FunctionDeclaration",
  "ObjectMethod",
  "ClassMethod",
  "ClassPrivateMethod",
]);

export function isFunction(code: Code): code is FunctionCode {
  return FUNCTIONS.has(code.type);
}

export function isCall(code: Code): code is Extract<Code, { type: "CallExpression" | "OptionalCallExpression" }> {
  return code.type === "CallExpression" || code.type === "OptionalCallExpression";
}

export function isMember(code: Code): code is Extract<Code, { type: "MemberExpression" | "OptionalMemberExpression" }> {
  return code.type === "MemberExpression" || code.type === "OptionalMemberExpression";
}

/** The name in `{ name: … }`, `{ "name": … }` or `x.name`. */
export function keyName(key: Code, isComputed: boolean | null | undefined): string | undefined {
  return key.type === "Identifier" && !isComputed ? key.name : literalText(key);
}

/** `a.b.c`, from the last part that is not a plain name. */
export function dottedName(code: Code): string {
  const node = bare(code);
  if (node.type === "Identifier") return node.name;
  if (node.type === "ThisExpression") return "this";
  if (!isMember(node)) return "";
  const name = keyName(node.property, node.computed);
  const owner = name && dottedName(node.object);
  return owner ? `${owner}.${name}` : (name ?? "");
}

/** What a literal would be as an attribute's text. */
export function literalText(code: Code): string | undefined {
  const node = bare(code);
  switch (node.type) {
    case "StringLiteral":
    case "NumericLiteral":
    case "BooleanLiteral":
      return String(node.value);
    case "TemplateLiteral":
      return node.expressions.length === 0 ? (node.quasis[0]?.value.cooked ?? undefined) : undefined;
    case "UnaryExpression":
      return node.operator === "-" && node.argument.type === "NumericLiteral" ? `-${node.argument.value}` : undefined;
    default:
      return undefined;
  }
}

export function isNothing(code: Code): boolean {
  return code.type === "NullLiteral" || (code.type === "Identifier" && code.name === "undefined");
}

export function templatePieces({ quasis, expressions }: TemplateLiteral): Piece[] {
  return quasis.flatMap((quasi, index): Piece[] => {
    const text = { text: quasi.value.cooked ?? quasi.value.raw, start: spanOf(quasi).start };
    return expressions[index] ? [text, { code: expressions[index] }] : [text];
  });
}

/** The pieces of a string, a template or a concatenation with one; undefined for any other code. */
export function stringPieces(code: Code): Piece[] | undefined {
  const node = bare(code);
  if (node.type === "StringLiteral") return [{ text: node.value, start: spanOf(node).start + 1 }];
  if (node.type === "TemplateLiteral") return templatePieces(node);
  if (node.type !== "BinaryExpression" || node.operator !== "+") return undefined;
  const [left, right] = [stringPieces(node.left), stringPieces(node.right)];
  return left || right ? [...(left ?? [{ code: node.left }]), ...(right ?? [{ code: node.right }])] : undefined;
}

/** The properties of an object literal whose names are written out. */
export function entriesOf(code: Code | undefined): { name: string; value: Code; span: Span }[] {
  const node = code && bare(code);
  if (node?.type !== "ObjectExpression") return [];
  return node.properties.flatMap((property) => {
    if (property.type !== "ObjectProperty") return [];
    const name = keyName(property.key, property.computed);
    return name === undefined ? [] : [{ name, value: property.value, span: spanOf(property) }];
  });
}
