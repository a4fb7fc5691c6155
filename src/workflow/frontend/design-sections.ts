// Which lines of a design document belong to which part.
import type { DesignPart } from "./design-parts.js";
import type { Line } from "./outline.js";

const QUALIFIERS =
  /^(?:(?:the|an?|one|our|design|product|grounded|visual|justified|whole|complete|full|user|ui|resilient) )+/;

const NAMES: [DesignPart, RegExp][] = [
  ["Surfaces", /^(?:surfaces?(?: (?:class(?:es|ification)?|modes?|types?))?)$/],
  ["Thesis", /^thesis$/],
  ["Signature", /^signature(?: element| move)?$/],
  ["Risk", /^risks?(?: and justification)?$/],
  ["System", /^system$/],
  ["Journey", /^journeys?$/],
  ["State matrix", /^(?:states? ?matrix|matrix of states|states)$/],
];

function partNamed(label: string): DesignPart | undefined {
  const words =
    label
      .replace(/\([^()]*\)/g, "")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  const name = words.join(" ").replace(QUALIFIERS, "");
  return NAMES.find(([, pattern]) => pattern.test(name))?.[0];
}

interface Label {
  part: DesignPart;
  /** What follows the name on its line. */
  rest: string;
  /** Bold, or a heading that lacks its space: `##Risk`. */
  isMarked: boolean;
}

const BOLD = /^(?:\d+[.)] )?(?:\*\*|__)(.{1,60}?)(?:\*\*|__)[\s:.–—-]*(.*)$/;
const PLAIN = /^(.{1,60}?)(?:\s*[:：–—]\s*| - |$)(.*)$/;

function labelOf({ kind, text, cells }: Line): Label | undefined {
  if (kind === "code" || kind === "comment" || kind === "header") return undefined;
  const readings = cells ? [[text, cells[0], cells.slice(1).join(" ")]] : [BOLD.exec(text), PLAIN.exec(text)];
  for (const reading of readings) {
    const [, name = "", rest = ""] = reading ?? [];
    const part = partNamed(name);
    if (part) return { part, rest, isMarked: !cells && (BOLD.test(text) || text.startsWith("#")) };
  }
  return undefined;
}

/**
 * A part starts at its heading, of any level. One with no heading may start at a label, such as `**Thesis:**`. Under
 * another part's heading that must be marked, since a journey has lines like "System: saves the draft".
 */
export function sectionsOf(lines: Line[]): Map<DesignPart, Line[]> {
  const headed = new Set(lines.flatMap((line) => (line.kind === "heading" ? (labelOf(line)?.part ?? []) : [])));
  const sections = new Map<DesignPart, Line[]>();
  let headings: { part: DesignPart; depth: number }[] = [];
  let labelled: DesignPart | undefined;
  for (const line of lines) {
    const label = labelOf(line);
    let opens = false;
    if (line.kind === "heading") {
      headings = headings.filter(({ depth }) => depth < line.depth);
      if (label) headings.push({ part: label.part, depth: line.depth });
      labelled = undefined;
      opens = label !== undefined;
    } else if (label && !sections.has(label.part) && !headed.has(label.part) && (label.isMarked || !headings.length)) {
      labelled = label.part;
      opens = true;
    }
    const part = labelled ?? headings.at(-1)?.part;
    if (!part) continue;
    const section = sections.get(part) ?? [];
    sections.set(part, section);
    if (!opens) section.push(line);
    else if (label?.rest) section.push({ kind: "text", text: label.rest, depth: 0 });
  }
  return sections;
}
