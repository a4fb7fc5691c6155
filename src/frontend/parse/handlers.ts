import type { Node as Code } from "@babel/types";
import type { Handler } from "../model.js";
import { definitionOf } from "./bindings.js";
import { bare, childrenOf, dottedName, isCall, isFunction, isMember, literalText } from "./code.js";
import { parseCode, parseProgram, type Snippet } from "./javascript.js";
import type { Reading } from "./reading.js";
import type { Source, Span } from "./source.js";

export interface WrittenHandler {
  event: string;
  modifiers?: string[];
  /** A function, or statements that run in place; undefined when there is none. */
  code: Code | undefined;
  /** True for the DOM's `onpaste`, but not for listeners. */
  falseCancels?: boolean;
  span: Span;
}

/** Besides the default, these are all that a handler can do without the pasted text getting anywhere. */
const HARMLESS =
  /(^|\.)(preventDefault|stop(Immediate)?Propagation|alert)$|^(console|toast|message)\b|^(set|show)\w*(Error|Warning|Message|Toast)$/;

/** These tell the user, or translate what is told. */
const TELLS = /(^|\.)(\$?t|(warn|notify)([A-Z]\w*)?|(set|show)\w*(Error|Warning|Message|Toast))$/;

const callsIn = (code: Code): Code[] => [...(isCall(code) ? [code.callee] : []), ...childrenOf(code).flatMap(callsIn)];

const mentionsClipboard = (code: Code): boolean =>
  (code.type === "Identifier" && /clipboard/i.test(code.name)) || childrenOf(code).some(mentionsClipboard);

const mayLeave = (code: Code): boolean =>
  code.type === "ReturnStatement" || (!isFunction(code) && childrenOf(code).some(mayLeave));

/** The statements that the handler runs; undefined when its code is elsewhere. */
function statementsOf(reading: Reading, code: Code, hops = 0): Code[] | undefined {
  const node = bare(code);
  if (node.type === "Program") return node.body;
  if (isFunction(node)) return node.body.type === "BlockStatement" ? node.body.body : [node.body];
  const isMemoised = isCall(node) && /\buseCallback$/.test(dottedName(node.callee));
  const next = isMemoised ? node.arguments[0] : definitionOf(reading, node);
  return next && hops < 4 ? statementsOf(reading, next, hops + 1) : undefined;
}

/** The expressions of a statement that run whenever it does. */
function stepsOf(statement: Code): Code[] {
  if (statement.type === "ExpressionStatement") return stepsOf(statement.expression);
  if (statement.type === "ReturnStatement") return statement.argument ? stepsOf(statement.argument) : [];
  return statement.type === "SequenceExpression" ? statement.expressions : [statement];
}

const isCallOf = (pattern: RegExp) => (code: Code) => isCall(code) && pattern.test(dottedName(code.callee));

const onlyCancels = (step: Code): boolean =>
  literalText(step) === "false" || isCallOf(/\.(preventDefault|stop(Immediate)?Propagation)$/)(step);

function alwaysPrevents(statements: Code[], falseCancels: boolean): boolean {
  for (const statement of statements) {
    const steps = stepsOf(statement);
    if (steps.some(isCallOf(/\.preventDefault$/))) return true;
    const isResult = statement.type === "ReturnStatement" || statement.type === "BooleanLiteral";
    if (falseCancels && isResult && steps.some((step) => literalText(step) === "false")) return true;
    if (mayLeave(statement)) return false;
  }
  return false;
}

/** Whether the pasted text gets nowhere. A function of this file is judged by its code, any other by its name. */
function dropsPaste(reading: Reading, statements: Code[], hops = 0): boolean {
  if (hops > 2 || statements.some(mentionsClipboard)) return false;
  return statements.flatMap(callsIn).every((callee) => {
    const body = statementsOf(reading, callee);
    const name = dottedName(callee);
    return HARMLESS.test(name) || (body ? dropsPaste(reading, body, hops + 1) : TELLS.test(name));
  });
}

function effectOf(reading: Reading, written: WrittenHandler): Handler["effect"] {
  const { event, code, modifiers = [], falseCancels = false } = written;
  const statements = code ? statementsOf(reading, code) : [];
  if (!statements) return "acts";
  if (modifiers.includes("prevent") || alwaysPrevents(statements, falseCancels)) {
    const isIdle = event === "paste" ? dropsPaste(reading, statements) : statements.flatMap(stepsOf).every(onlyCancels);
    return isIdle ? "cancels" : "acts";
  }
  return statements.flatMap(stepsOf).every(isCallOf(/\.stop(Immediate)?Propagation$/)) ? "contains" : "acts";
}

export function handlerOf(reading: Reading, written: WrittenHandler): Handler {
  const { event, modifiers = [], span } = written;
  return { event, modifiers, effect: effectOf(reading, written), ...reading.source.locate(span) };
}

/** The DOM event of an attribute such as `onClick` or `onclick`. */
export function eventOf(attribute: string): string | undefined {
  const event = /^on(?!(?:ce|ly|line)$)([A-Za-z]{3,}?)(?:Capture|capture)?$/.exec(attribute)?.[1]?.toLowerCase();
  return event === "doubleclick" ? "dblclick" : event;
}

/** A handler in an attribute's text is a function, the name of one, or statements that run in place. */
export function parseInlineHandler(source: Source, snippet: Snippet): Code {
  if (/^\s*(async\s+)?function\b/.test(snippet.text)) return parseCode(source, snippet);
  const program = parseProgram(source, snippet, "ts");
  const [only, ...others] = program.body;
  const code = only?.type === "ExpressionStatement" && others.length === 0 ? only.expression : program;
  return isFunction(code) || isMember(code) || code.type === "Identifier" ? code : program;
}
