import type { Node as Code } from "@babel/types";
import {
  bare,
  childrenOf,
  dottedName,
  isCall,
  isFunction,
  isMember,
  isNothing,
  literalText,
  sourceOf,
  spanOf,
  stringPieces,
} from "./code.js";
import { addText, addUnknown, forkSpot, loopSpots, type Reading, type Spot } from "./reading.js";
import { noteTernary, readCode } from "./script.js";

/** What a function's body returns, each result on a branch of its own. */
function readResults(reading: Reading, body: Code, spot: Spot): void {
  let rest = spot;
  function walk(code: Code): void {
    if (code.type === "ReturnStatement") {
      const [taken, passed] = forkSpot(reading, rest);
      if (code.argument) readContent(reading, code.argument, taken);
      rest = passed;
    } else if (/^(BlockStatement|IfStatement|SwitchStatement|SwitchCase)$/.test(code.type)) {
      for (const child of childrenOf(code)) walk(child);
    } else readCode(reading, code, spot.place);
  }
  if (body.type === "BlockStatement") walk(body);
  else readContent(reading, body, spot);
}

/** `items.map((item) => <li />)` */
function readMapped(reading: Reading, code: Code, spot: Spot): boolean {
  if (!isCall(code) || !isMember(code.callee) || !/(^|\.)(map|flatMap)$/.test(dottedName(code.callee))) return false;
  const [callback] = code.arguments;
  if (!callback || !isFunction(callback)) return false;
  readCode(reading, code.callee.object, spot.place);
  readResults(reading, callback.body, loopSpots(reading, spot)[0]);
  return true;
}

/** Adds what an expression among an element's children shows. */
export function readContent(reading: Reading, expression: Code, spot: Spot): void {
  const code = bare(expression);
  if (code.type === "JSXEmptyExpression" || code.type === "BooleanLiteral" || isNothing(code)) return;
  if (reading.readMarkup(reading, code, spot) || readMapped(reading, code, spot)) return;
  if (code.type === "ConditionalExpression") {
    noteTernary(reading, code);
    readCode(reading, code.test, spot.place);
    const [then, otherwise] = forkSpot(reading, spot, sourceOf(reading.source, code.test));
    readContent(reading, code.consequent, then);
    readContent(reading, code.alternate, otherwise);
  } else if (code.type === "LogicalExpression") {
    const [then, otherwise] = forkSpot(reading, spot, sourceOf(reading.source, code.left));
    if (code.operator === "&&") readCode(reading, code.left, spot.place);
    else readContent(reading, code.left, then);
    readContent(reading, code.right, code.operator === "&&" ? then : otherwise);
  } else if (code.type === "ArrayExpression") {
    for (const item of code.elements) if (item) readContent(reading, item, spot);
  } else {
    const { start } = spanOf(code);
    const number = literalText(code);
    const pieces = stringPieces(code) ?? (number === undefined ? undefined : [{ text: number, start }]);
    for (const piece of pieces ?? []) {
      if (piece.text !== undefined) addText(reading, spot, piece.text, piece.start);
      else if (piece.code) readContent(reading, piece.code, spot);
    }
    if (pieces) return;
    addUnknown(reading, spot, spanOf(code));
    readCode(reading, code, spot.place);
  }
}
