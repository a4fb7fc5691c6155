import { compareText } from "../base/text.js";
import { ELEMENT_RULES } from "./elements/rules.js";
import type { Located, SourceFile } from "./model.js";
import type { Rule } from "./rule.js";
import { STYLE_RULES } from "./styles/rules.js";

export const RULES: readonly Rule[] = [...ELEMENT_RULES, ...STYLE_RULES];

/** A rule's hits in a file, by line, each once. */
export function hitsOf(rule: Rule, file: SourceFile): Located[] {
  const hits = [...rule.check(file)].map(({ line, evidence }) => [`${line} ${evidence}`, { line, evidence }] as const);
  return [...new Map(hits).values()].sort((a, b) => a.line - b.line || compareText(a.evidence, b.evidence));
}
