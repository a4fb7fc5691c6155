import type { Node as Code, Program } from "@babel/types";
import type { Located, Place } from "../model.js";
import { isClassCall } from "./classes.js";
import {
  childrenOf,
  dottedName,
  isCall,
  isFunction,
  isMember,
  keyName,
  literalText,
  sourceOf,
  spanOf,
} from "./code.js";
import { isCssCall, readCssTemplate } from "./css-in-js.js";
import { eventOf, handlerOf } from "./handlers.js";
import { type Reading, type Spot, TOP } from "./reading.js";
import type { Span } from "./source.js";

const ITERATES = /(^|\.)(map|flatMap|forEach|filter|reduce|some|every|find|findIndex)$/;
const WRAPS_COMPONENT = /(^|\.)(memo|forwardRef|observer)$/;
const LOOPS = new Set(["ForStatement", "ForInStatement", "ForOfStatement", "WhileStatement", "DoWhileStatement"]);

const detached = (place: Place): Spot => ({ ...TOP, place, isDetached: true });
const DETACHED = { render: detached("render"), loop: detached("loop"), elsewhere: detached("elsewhere") };

interface Context {
  place: Place;
  /** The variable or key whose value this is. */
  key?: string | undefined;
  /** Its strings are an attribute's or a text's, and in the model as such. */
  isMarkup?: boolean;
  /** Where a function that is met here runs. */
  callback?: Place;
}

function addString({ file, source }: Reading, code: Code, text: string, { key, isMarkup }: Context): void {
  if (isMarkup || !text.trim()) return;
  file.script.strings.push({ text, ...source.locate(spanOf(code)), ...(key && { key }) });
}

/** In a chain over several lines, a call or a read is where its own name is. */
function locateByName({ source }: Reading, named: Code, { start, end }: Span): Located {
  const name = isMember(named) ? spanOf(named.property).start : start;
  return source.locate({ start: source.lineAt(name) === source.lineAt(start) ? start : name, end });
}

function readCall(reading: Reading, code: Code & { callee: Code; arguments: Code[] }, context: Context): void {
  const { file } = reading;
  const { place } = context;
  const callee = dottedName(code.callee);
  const span = spanOf(code);
  if (callee) file.script.calls.push({ callee, place, ...locateByName(reading, code.callee, span) });
  const [first, second] = code.arguments;
  const event = first && /(^|\.)addEventListener$/.test(callee) && literalText(first);
  if (event && second) file.script.listeners.push(handlerOf(reading, { event, code: second, span }));
  const givesStyles = isClassCall(code) || isCssCall(code);
  if (givesStyles) reading.styleCalls.push(code);

  visit(reading, isMember(code.callee) ? code.callee.object : code.callee, { place });
  const inner: Context = WRAPS_COMPONENT.test(callee)
    ? { place, callback: "render" }
    : { place, isMarkup: givesStyles, ...(ITERATES.test(callee) && { callback: "loop" }) };
  for (const argument of code.arguments) visit(reading, argument, inner);
}

function placeInside(code: Code, { key, callback }: Context): Place {
  const name = (code.type === "FunctionDeclaration" && code.id?.name) || key || "";
  return callback ?? (/^([A-Z]|render$|default$)/.test(name) ? "render" : "elsewhere");
}

function visit(reading: Reading, code: Code, context: Context): void {
  const { file } = reading;
  const { place } = context;
  if (reading.readMarkup(reading, code, DETACHED[place]) || code.type === "Identifier") return;
  if (isCall(code) || code.type === "NewExpression") {
    readCall(reading, code, context);
  } else if (isMember(code)) {
    visit(reading, code.object, { place });
    const name = keyName(code.property, code.computed);
    if (name === undefined) visit(reading, code.property, { place });
    else file.script.reads.push({ name, place, ...locateByName(reading, code, spanOf(code)) });
  } else if (isFunction(code)) {
    const key = "key" in code ? keyName(code.key, code.computed) : context.key;
    const inner = { place: placeInside(code, { ...context, key }) };
    for (const part of [...code.params, code.body]) visit(reading, part, inner);
  } else if (!visitSpecial(reading, code, context)) {
    for (const child of childrenOf(code)) {
      // What a loop runs over is worked out once.
      const repeats =
        LOOPS.has(code.type) && !("right" in code && child === code.right) && !("init" in code && child === code.init);
      visit(reading, child, repeats ? { place: "loop" } : context);
    }
  }
}

/** False when the children of `code` are still to be visited. */
function visitSpecial(reading: Reading, code: Code, context: Context): boolean {
  const { file, source } = reading;
  const { place } = context;
  switch (code.type) {
    case "StringLiteral":
      addString(reading, code, code.value, context);
      return true;
    case "TemplateElement":
      addString(reading, code, code.value.cooked ?? code.value.raw, context);
      return true;
    case "ImportDeclaration":
      file.script.imports.push({ text: code.source.value, ...source.locate(spanOf(code)) });
      return true;
    case "TSTypeAliasDeclaration":
    case "TSInterfaceDeclaration":
      return true;
    case "ExportDefaultDeclaration":
      visit(reading, code.declaration, { place, key: "default" });
      return true;
    case "VariableDeclarator":
      visit(reading, code.id, { place });
      if (code.init) visit(reading, code.init, { place, key: dottedName(code.id) });
      return true;
    case "ObjectProperty":
    case "ClassProperty":
      if (code.computed) visit(reading, code.key, { place });
      if (code.value) visit(reading, code.value, { ...context, key: keyName(code.key, code.computed) });
      return true;
    case "AssignmentExpression": {
      const key = dottedName(code.left).split(".").at(-1);
      const event = isMember(code.left) && key && /^[a-z]+$/.test(key) && eventOf(key);
      if (event) {
        file.script.listeners.push(
          handlerOf(reading, { event, code: code.right, falseCancels: true, span: spanOf(code) }),
        );
      }
      visit(reading, isMember(code.left) ? code.left.object : code.left, { place });
      visit(reading, code.right, { place, key });
      return true;
    }
    case "TaggedTemplateExpression": {
      const isStyle = readCssTemplate(reading, code);
      if (isClassCall(code)) reading.styleCalls.push(code);
      visit(reading, code.quasi, { place, isMarkup: isStyle || isClassCall(code) });
      return true;
    }
    case "ConditionalExpression":
      noteTernary(reading, code);
      visit(reading, code.test, { place, isMarkup: true });
      visit(reading, code.consequent, context);
      visit(reading, code.alternate, context);
      return true;
    default:
      return false;
  }
}

export function noteTernary({ file, source }: Reading, code: Extract<Code, { type: "ConditionalExpression" }>): void {
  const [then, otherwise] = [code.consequent, code.alternate].map((arm) => {
    if (arm.type === "TemplateLiteral") return arm.quasis.map(({ value }) => value.raw).join("${}");
    return arm.type === "StringLiteral" ? arm.value : undefined;
  });
  if (then === undefined || otherwise === undefined) return;
  const test = sourceOf(source, code.test);
  file.script.ternaries.push({ test, arms: [then, otherwise], ...source.locate(spanOf(code)) });
}

/** Gathers the facts of an expression in markup, and any markup inside it. */
export function readCode(reading: Reading, code: Code, place: Place): void {
  visit(reading, code, { place, isMarkup: true });
}

/** `place` is where its top level runs. Read a file's scripts before its markup, which may name what they define. */
export function readProgram(reading: Reading, program: Program, place: Place): void {
  reading.unbound.push(program);
  visit(reading, program, { place });
}
