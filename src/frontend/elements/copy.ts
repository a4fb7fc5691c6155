import { oneLine, shorten } from "../../base/text.js";
import { selfOrAround } from "../kin.js";
import type { Located, SourceFile, Text } from "../model.js";
import { perObject } from "../remember.js";

const VERBATIM = new Set(["code", "pre", "kbd", "samp"]);
const SHOWN_ATTRIBUTE = /(alt|title|label|placeholder|text|description|heading|message|content|value|fallback)$/;
const LOGGING = /^(console|log|logger|debug)\b/;
const EVIDENCE_LENGTH = 120;

const isVerbatim = selfOrAround(({ tag }) => VERBATIM.has(tag));

interface Copy extends Located {
  text: string;
}

export function copyOfText({ text, line }: Text): Copy {
  return { text, line, evidence: shorten(text, EVIDENCE_LENGTH) };
}

/** The words that a visitor may read: texts outside code samples, labelling attributes, and strings that are not logged. */
export const copyIn = perObject((file: SourceFile): readonly Copy[] => {
  const texts = file.texts.filter((text) => !isVerbatim(text.parent)).map(copyOfText);
  const attributes = file.elements
    .flatMap((element) => element.attributes.filter(({ name }) => SHOWN_ATTRIBUTE.test(name)))
    .map(({ literals, line, evidence }) => ({ text: oneLine(literals.join(" ")), line, evidence }));
  const logLines = new Set(file.script.calls.filter(({ callee }) => LOGGING.test(callee)).map(({ line }) => line));
  return [...texts, ...attributes, ...file.script.strings.filter(({ line }) => !logLines.has(line))];
});
