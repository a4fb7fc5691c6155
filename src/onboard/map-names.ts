// The part of a rewrite that needs no model.
import type { ToolNames } from "../hosts/tool-names.js";
import { isWidened, toolFor, UNMISTAKABLE } from "./claude-tools.js";
import {
  callDetailsIn,
  holdsEverywhere,
  type Mention,
  mentionsIn,
  NAME,
  type Setting,
  WRITTEN_NAME,
} from "./mentions.js";
import { type Line, linesOf } from "./prose.js";

/** A line that still speaks of Claude Code's tools. */
interface Remainder {
  /** From 0. */
  index: number;
  names: string[];
}

export interface Mapping {
  lines: Line[];
  /** How many lines were changed. */
  mapped: number;
  remainder: Remainder[];
  /** The indexes of lines of code that name a tool, and stay. */
  inCode: number[];
}

const RESTRICTS =
  /\b(?:not|never|no|only|instead|rather|avoid|prefer|without|cannot|banned|forbidden|prevents?|native|internal)\b|n['’]t\b/i;
const AS_A_VERB = /^\**\s+(?:the|an?|it|them|each|every|this|that|these|those)\s/;
const AS_A_NOUN = /\b(?:the|use|using|via|with|call|give|pass|to)\s+\**$/i;
const NEEDS_SEVERAL = /^\**(?:\s+tools)?\s+(?:are|were|have|do|both|each|all|together|[a-z]+ the)\b/;
const ARTICLE = /\b(an?)(\s+\**)$/i;

/** Undefined where putting the host's names in would give a false or broken sentence. */
function toolsFor({ names, before, after }: Mention, line: string, host: ToolNames): string[] | undefined {
  const tools = names.flatMap((name) => toolFor(host, name) ?? []);
  const merges = new Set(tools).size === 1 && names.length > 1;
  const isUnfit =
    tools.length < names.length ||
    /\bClaude Code\b/.test(line) ||
    (RESTRICTS.test(line) && names.some((name) => isWidened(host, name))) ||
    (AS_A_VERB.test(after) && !AS_A_NOUN.test(before)) ||
    (merges && (NEEDS_SEVERAL.test(after) || /\b(?:both|either|between|two|three)\s+(?:the\s+)?\**$/i.test(before)));
  return isUnfit ? undefined : tools;
}

/** Keeps the author's list, unless several of its tools have become one. */
function listOf(written: string, tools: string[]): string {
  const distinct = [...new Set(tools)].map((tool) => `\`${tool}\``);
  let at = 0;
  if (distinct.length === tools.length) return written.replace(WRITTEN_NAME, () => distinct[at++] ?? "");
  const joints = written.split(WRITTEN_NAME).slice(1, -1);
  const last = distinct.pop() ?? "";
  if (distinct.length === 0) return last;
  const lastJoint = joints.at(-1) ?? "";
  return (
    distinct.join(joints[0]) + (distinct.length === 1 ? lastJoint.replace(/,(?= (?:and|or) )/, "") : lastJoint) + last
  );
}

function withTools(line: string, { start, end, names }: Mention, tools: string[]): string {
  const before = line
    .slice(0, start)
    .replace(
      ARTICLE,
      (_, article: string, gap: string) => article[0] + (/^[aeiou]/.test(tools[0] ?? "") ? "n" : "") + gap,
    );
  const merges = names.length > 1 && new Set(tools).size === 1;
  const after = merges ? line.slice(end).replace(/^(\**\s+tool)s\b/i, "$1") : line.slice(end);
  return before + listOf(line.slice(start, end), tools) + after;
}

/** The line with what can be mapped, and the names that are left in it. */
export function mapLine(line: string, host: ToolNames, setting: Setting): { text: string; left: string[] } {
  const mentions = mentionsIn(line, setting);
  const left = callDetailsIn(line, mentions.length > 0).filter((name) => !host.parameters.includes(name));
  if (mentions.length + left.length === 0 || holdsEverywhere(line)) return { text: line, left: [] };
  let text = line;
  for (const mention of mentions.toReversed()) {
    const tools = toolsFor(mention, line, host);
    if (tools) text = withTools(text, mention, tools);
    else left.push(...mention.names);
  }
  return { text, left: [...new Set(left)] };
}

/** Changes prose only, and no line's ending. */
export function mapNames(markdown: string, host: ToolNames): Mapping {
  const original = linesOf(markdown);
  const proseAt = (index: number): string | undefined =>
    original[index]?.kind === "prose" ? original[index].text : undefined;
  const around = (index: number, speaksOfTools: boolean): Setting => ({
    previous: proseAt(index - 1),
    next: proseAt(index + 1),
    speaksOfTools,
  });
  const speaksOfTools = original.some((_, index) => mentionsIn(proseAt(index) ?? "", around(index, false)).length > 0);

  const mapping: Mapping = { lines: [...original], mapped: 0, remainder: [], inCode: [] };
  for (const [index, line] of original.entries()) {
    if (line.kind === "code" && line.text.match(NAME)?.some((name) => UNMISTAKABLE.includes(name)))
      mapping.inCode.push(index);
    if (line.kind !== "prose") continue;
    const { text, left } = mapLine(line.text, host, around(index, speaksOfTools));
    mapping.lines[index] = { ...line, text };
    if (text !== line.text) mapping.mapped++;
    if (left.length > 0) mapping.remainder.push({ index, names: left });
  }
  return mapping;
}
