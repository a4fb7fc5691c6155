import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { isRecord } from "../base/records.js";
import { oneLine } from "../base/text.js";
import { keyLines, type LineOf } from "./key-lines.js";
import { parseYaml, type Scalars } from "./yaml.js";

export interface MarkdownDocument {
  /** Undefined when the file has no front matter. */
  frontMatter?: string;
  data: Record<string, unknown>;
  body: string;
  /** The line of the file on which `body` starts. */
  bodyLine: number;
  /** False when the front matter is missing, oddly delimited or was repaired, so a host might not read it. */
  wellFormed: boolean;
  lineOf: LineOf;
  diagnostics: Diagnostic[];
}

/** One top-level key with the lines below it. */
interface Entry {
  key?: string;
  lines: string[];
  line: number;
}

const DELIMITER = /^---[ \t]*$/;
const FRONT_MATTER = /^---\n.*?\n---(?=\n)/s;
const TOP_LEVEL_KEY = /^["']?([\w.-]+)["']?[ \t]*:(?!\/\/)/;
const BLOCK_MARKER = /^[|>][+\-\d]*$/;
const TEXT_KEYS = ["name", "description", "license", "compatibility"];
/** Losing one of these keys would show a hidden skill or drop a gate. */
export const GUARDED_KEY = /disable-model-invocation|x-(kitbag|zirv)-/iu;
const MOST_REPAIRS = 20;

function splitEntries(lines: string[], firstLine: number): Entry[] {
  const entries: Entry[] = [];
  lines.forEach((text, index) => {
    const key = TOP_LEVEL_KEY.exec(text)?.[1];
    const current = entries.at(-1);
    if (key || !current) entries.push({ key, lines: [text], line: firstLine + index });
    else current.lines.push(text);
  });
  return entries;
}

function typedValue({ lines: [first = ""] }: Entry): string {
  return first.replace(TOP_LEVEL_KEY, "").trim();
}

/** The entry's value as its author most likely meant it: plain text. */
function entryAsText(entry: Entry): string {
  const first = typedValue(entry);
  const rest = entry.lines.slice(1).filter((line) => !line.startsWith("#"));
  const text = oneLine([BLOCK_MARKER.test(first) ? "" : first, ...rest].join(" "));
  return /^(["'])(.*)\1$/.exec(text)?.[2] ?? text;
}

function readAsText(key: string, reason: string, line: number): Diagnostic {
  return warning("FRONTMATTER_REPAIRED", `${key} is not valid YAML text (${reason}), so it was read as typed`, {
    line,
    hint: "Put the value in double quotes.",
  });
}

/** Parses each entry by itself, so that damage costs only the key that has it. */
function salvage(entries: Entry[], scalars: Scalars, diagnostics: Diagnostic[]): Record<string, unknown> {
  const values = new Map<string, unknown>();
  for (const entry of entries) {
    const { key } = entry;
    const text = entry.lines.join("\n");
    const parsed = parseYaml(text, scalars);
    if (parsed.ok && parsed.value == null) continue;
    const repeated = key !== undefined && values.has(key);
    if (parsed.ok && isRecord(parsed.value) && !repeated) {
      for (const [name, value] of Object.entries(parsed.value)) values.set(name, value);
      continue;
    }

    const reason = repeated ? "the key is given twice" : parsed.ok ? "expected `key: value`" : parsed.reason;
    const line = entry.line + (parsed.ok ? 0 : Math.min(parsed.line, entry.lines.length) - 1);
    if (GUARDED_KEY.test(text) || (repeated && TEXT_KEYS.includes(key))) {
      throw new UserError("FRONTMATTER_INVALID", `The front matter is not valid YAML (${reason})`, {
        line,
        hint: "Mend that line: kitbag does not guess where a wrong guess could expose a hidden skill or drop a gate.",
      });
    }
    if (diagnostics.length === MOST_REPAIRS) {
      throw new UserError("FRONTMATTER_INVALID", `The front matter has more than ${MOST_REPAIRS} faults`, {
        line: diagnostics[0]?.line,
        hint: "Check that a line holding only --- ends it before the instructions start.",
      });
    }
    if (key && !repeated && (TEXT_KEYS.includes(key) || (typedValue(entry) && entry.lines.length === 1))) {
      values.set(key, entryAsText(entry));
      diagnostics.push(readAsText(key, reason, line));
    } else {
      diagnostics.push(
        warning("FRONTMATTER_KEY_SKIPPED", `${key ?? "This line"} was skipped: it is not valid YAML (${reason})`, {
          line,
          hint: "Check its indentation and quotes.",
        }),
      );
    }
  }
  return Object.fromEntries(values);
}

/** `# ` with a space is taken for the comment that it looks like. */
function isCutAtHash(entry: Entry, value: unknown): boolean {
  const typed = typedValue(entry);
  const hash = typed.search(/(^|\s)#/);
  return hash !== -1 && /^\s?#\S/.test(typed.slice(hash)) && typed.slice(0, hash).trim() === String(value ?? "");
}

/** Valid YAML can still misread prose: `[draft]` is a list, `Use when: x` below the key a map, ` #12` a comment. */
function mendProse(data: Record<string, unknown>, entries: Entry[], diagnostics: Diagnostic[]): void {
  for (const entry of entries) {
    if (entry.key !== "name" && entry.key !== "description") continue;
    const value = data[entry.key];
    const isCollection = typeof value === "object" && value !== null;
    if (isCollection ? GUARDED_KEY.test(entry.lines.join("\n")) : !isCutAtHash(entry, value)) continue;
    data[entry.key] = entryAsText(entry);
    const reason = isCollection ? "it reads as a list or map" : 'YAML would cut it at "#"';
    diagnostics.push(readAsText(entry.key, reason, entry.line));
  }
}

export function normalizeText(text: string): string {
  const bare = text.replace(/^\uFEFF/, "");
  return bare.includes("\r") ? bare.replace(/\r\n?/g, "\n") : bare;
}

/** Splits a Markdown file into front matter and body, repairing what can safely be repaired. */
export function parseDocument(fileText: string, scalars: Scalars = "text"): MarkdownDocument {
  const text = normalizeText(fileText);
  // Splitting the body into lines and joining it again would cost more than the YAML does.
  const lines = (FRONT_MATTER.exec(text)?.[0] ?? text).split("\n");
  const opening = lines.findIndex((line) => line.trim() !== "");
  const diagnostics: Diagnostic[] = [];
  if (!DELIMITER.test(lines[opening] ?? "")) {
    refuseBuriedFrontMatter(lines);
    return { data: {}, body: lines.join("\n"), bodyLine: 1, wellFormed: false, lineOf: () => undefined, diagnostics };
  }
  const closing = lines.findIndex((line, index) => index > opening && DELIMITER.test(line));
  if (closing === -1) {
    throw new UserError("FRONTMATTER_INVALID", "The front matter is never closed", {
      line: opening + 1,
      hint: "End it with a line that holds only ---.",
    });
  }

  const yamlLines = lines.slice(opening + 1, closing);
  const firstLine = opening + 2;
  const frontMatter = yamlLines.join("\n");
  const entries = splitEntries(yamlLines, firstLine);
  const parsed = parseYaml(frontMatter, scalars);
  const whole = parsed.ok ? (parsed.value ?? {}) : undefined;
  const data = isRecord(whole) ? whole : salvage(entries, scalars, diagnostics);
  mendProse(data, entries, diagnostics);

  return {
    frontMatter,
    data,
    body: text.slice(lines.slice(0, closing + 1).join("\n").length + 1),
    bodyLine: closing + 2,
    wellFormed: isRecord(whole) && diagnostics.length === 0 && /^---\r?\n/.test(fileText) && lines[closing] === "---",
    lineOf: keyLines(yamlLines, firstLine),
    diagnostics,
  };
}

/** Front matter below a title or comment, or without its opening line, would be read as instructions. */
function refuseBuriedFrontMatter(lines: string[]): void {
  const prose = lines.slice(0, 40);
  const fence = prose.findIndex((line) => /^\s*(```|~~~)/.test(line));
  const index = prose
    .slice(0, fence === -1 ? undefined : fence)
    .findIndex((line) => /^\s*(disable-model-invocation|x-(kitbag|zirv)-[\w-]+)\s*:/i.test(line));
  if (index === -1) return;
  throw new UserError("FRONTMATTER_INVALID", "This key stands outside any front matter", {
    line: index + 1,
    hint: "Start the file with a line that holds only ---, then the keys, then --- again.",
  });
}
