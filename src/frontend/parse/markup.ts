import type { SourceFile } from "../model.js";
import { classBlocks } from "../styles/tailwind/classes.js";
import { classesIn } from "./classes.js";
import { isCall } from "./code.js";
import { isCssCall, readCssObject } from "./css-in-js.js";
import { readJsx } from "./jsx.js";
import type { Reading } from "./reading.js";
import { openSource } from "./source.js";

/** Fills `file` by one syntax's `read`, and adds what only shows once all of it is known. */
export function readMarkupFile(file: SourceFile, text: string, read: (reading: Reading) => void): void {
  const reading: Reading = {
    source: openSource(text),
    file,
    forks: new Map(),
    bindings: new Map(),
    unbound: [],
    styleCalls: [],
    taken: new Set(),
    readMarkup: readJsx,
  };
  read(reading);
  for (const element of file.elements) {
    if (element.classes.length > 0) for (const block of classBlocks(element.classes, element)) file.styles.push(block);
  }
  for (const call of reading.styleCalls) {
    if (isCall(call) && isCssCall(call)) for (const argument of call.arguments) readCssObject(reading, argument);
    else if (!reading.taken.has(call)) file.styles.push(...classBlocks(classesIn(reading, [{ code: call }])));
  }
  // Scripts were read first, wherever they stand.
  for (const list of [file.elements, file.texts, file.styles]) list.sort((a, b) => a.line - b.line);
}
