// The presence and form of a design document's parts. Their substance is the visual reviewer's to judge.
import { overLimit } from "../../base/errors.js";
import { DEEP_NESTING } from "../../base/markdown.js";
import { byteSize, nameSome, shorten } from "../../base/text.js";
import { normalizeText } from "../../skill/front-matter.js";
import { DESIGN_PARTS, type DesignEvidence, type DesignPart } from "./design-parts.js";
import { sectionsOf } from "./design-sections.js";
import { type Line, outlineOf } from "./outline.js";

const MOST_BYTES = 64 * 1024;
const CLASS = /\b(?:persua(?:de|si)|operat[ei]|read(?:s|ing)?\b|experien[ct])/i;
const CLASSES = "(persuade, operate, read or experience)";
const PUT_OFF = /^[^\p{L}]*(?:lorem ipsum|(?:todo|tbd|tbc|fixme|to be (?:decided|done|written))(?! ?\p{L}))/iu;
/** "None", "N/A" and "Inherited" have fewer. */
const LEAST_LETTERS = 10;

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const textIn = (lines: Line[]): string => lines.map(({ text }) => text).join(" ");
const nameOf = ({ cells, text }: Line): string => `"${shorten(cells?.find(Boolean) ?? text, 30)}"`;

/** The subheadings, or else the rows, or else the outermost items, each with the lines that it holds. */
function entriesOf(lines: Line[]): [Line, ...Line[]][] {
  const kind = ["heading", "row", "item"].find((kind) => lines.some((line) => line.kind === kind));
  const depth = Math.min(...lines.filter((line) => line.kind === kind).map(({ depth }) => depth));
  const entries: [Line, ...Line[]][] = [];
  for (const line of lines) {
    if (line.kind === kind && line.depth === depth) entries.push([line]);
    else if (kind === "heading" || (kind === "item" && line.depth >= depth)) entries.at(-1)?.push(line);
  }
  return entries;
}

function surfacesFault(lines: Line[]): string | undefined {
  if (!CLASS.test(textIn(lines))) return `names no class ${CLASSES}`;
  // "Both are operate:" before a list, or "Class: operate" among one surface's properties.
  if (lines.some(({ text }) => CLASS.test(text) && /^\W*(?:class|mode|type)\W*:|^(?:all|both)\b/i.test(text)))
    return undefined;
  const unclassed = entriesOf(lines).filter((entry) => !CLASS.test(textIn(entry)));
  const names = unclassed.map(([first]) => nameOf(first));
  return names.length > 0 ? `gives no class ${CLASSES} to ${nameSome(names, 3)}` : undefined;
}

/** A first cell may be left blank for the one above it. */
const isUnfilled = ({ cells = [] }: Line): boolean => cells.slice(1).some((cell) => !cell || PUT_OFF.test(cell));

function matrixFault(lines: Line[]): string | undefined {
  const rows = lines.filter(({ kind }) => kind === "row");
  const unfilled = rows.filter(isUnfilled);
  if (unfilled.length > 0) return `has an unfilled cell in ${nameSome(unfilled.map(nameOf), 3)}`;
  // The states may be the columns.
  const isMatrix = lines.filter(({ kind }) => kind !== "header").length > 1 || (rows[0]?.cells?.length ?? 0) > 2;
  return isMatrix ? undefined : "needs a row or a line for each state";
}

function faultOf(part: DesignPart, section: Line[] | undefined): string | undefined {
  if (!section) return "is missing";
  const ask = letters(DESIGN_PARTS[part]);
  const own = section.filter(({ kind, text }) => kind !== "comment" && !(letters(text) && ask === letters(text)));
  const said = own.filter(({ kind }) => kind !== "header");
  if (!letters(textIn(said))) return letters(textIn(section)).includes(ask) ? "is still the template" : "is empty";
  if (said.every(({ text }) => PUT_OFF.test(text))) return "is only a placeholder";
  if (part === "Surfaces") return surfacesFault(said);
  if (letters(textIn(said)).length < LEAST_LETTERS) return `says only "${shorten(textIn(said), 30)}"`;
  return part === "State matrix" ? matrixFault(own) : undefined;
}

export function examineDesign(path: string, source = ""): DesignEvidence {
  const text = normalizeText(source);
  if (Buffer.byteLength(text) > MOST_BYTES || DEEP_NESTING.test(text)) {
    const hint = "Keep the decisions in it, and move the detail to another file.";
    throw overLimit(`The design document is longer than ${byteSize(MOST_BYTES)}, or nests 40 deep`, { path, hint });
  }
  const sections = sectionsOf(outlineOf(text));
  const parts = Object.keys(DESIGN_PARTS) as DesignPart[];
  const faults = parts.map((part) => ({ part, fault: faultOf(part, sections.get(part)) }));
  return {
    path,
    isWritten: text.trim() !== "" && faults.some(({ fault }) => fault !== "is still the template"),
    faults: faults.flatMap(({ part, fault }) => (fault ? `${part} ${fault}` : [])),
  };
}
