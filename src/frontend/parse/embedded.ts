import type { Place } from "../model.js";
import { readSheet } from "./css-in-js.js";
import { type Dialect, parseProgram, snippetOf } from "./javascript.js";
import type { Reading } from "./reading.js";
import { readProgram } from "./script.js";
import type { Span } from "./source.js";

/** A `<style>` or `<script>` element. */
export interface Embedded {
  content: Span;
  /** Read in place of the content as it is written, and of the same length. */
  standIn?: string;
  attribute(name: string): string | undefined;
}

export function readStyleElement(reading: Reading, style: Embedded): void {
  const language = style.attribute("lang") || /^text\/(scss|less)$/.exec(style.attribute("type") ?? "")?.[1] || "css";
  // Pinceau's styles are a call of `css({…})`.
  if (language === "ts") readScriptElement(reading, style, "elsewhere");
  else readSheet(reading, [snippetOf(reading.source, style.content)], language);
}

/** Data, import maps and client-side templates are not code. */
function holdsCode({ attribute }: Embedded): boolean {
  return /^(|module|(text|application)\/(x-)?(java|ecma|type)script|text\/(babel|jsx))$/i.test(attribute("type") ?? "");
}

export function readScriptElement(reading: Reading, script: Embedded, place: Place, otherwise: Dialect = "js"): void {
  if (!holdsCode(script)) return;
  const lang = script.attribute("lang") ?? script.attribute("type") ?? "";
  const dialect = lang === "tsx" ? "tsx" : /^ts$|typescript$/.test(lang) ? "ts" : otherwise;
  const { text, start } = snippetOf(reading.source, script.content);
  readProgram(reading, parseProgram(reading.source, { text: script.standIn ?? text, start }, dialect), place);
}
