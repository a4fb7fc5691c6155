import { resolve } from "node:path";
import { type Call, changedFields, type Fields, type ToolUse } from "./tools.js";

// Codex accepts a header with white space around it.
const HEADER = /^[\s\u0085]*\*\*\* (Add File|Update File|Delete File|Move to|End Patch):?(.*)$/s;

/** A header, and the lines up to the next one. */
interface Section {
  kind?: string;
  path: string;
  header: string[];
  lines: string[];
}

function sectionsOf(patch: string): Section[] {
  const sections: Section[] = [{ path: "", header: [], lines: [] }];
  for (const line of patch.split(/\r?\n/)) {
    const [, kind, path = ""] = HEADER.exec(line) ?? [];
    if (kind) sections.push({ kind, path: path.replaceAll("\u0085", " ").trim(), header: [line], lines: [] });
    else sections.at(-1)?.lines.push(line);
  }
  return sections;
}

const isMarker = (line: string): boolean => line.startsWith("@@") || line.startsWith("***");

function textWithout(sign: string, lines: string[]): string {
  const kept = lines.filter((line) => !isMarker(line) && !line.startsWith(sign));
  return kept.map((line) => line.slice(1)).join("\n");
}

function callOf({ kind, path, lines }: Section, cwd: string): Call {
  const file_path = resolve(cwd, path);
  if (kind === "Add File") return { name: "Write", input: { file_path, content: `${textWithout("-", lines)}\n` } };
  const input = { file_path, old_string: textWithout("+", lines), new_string: textWithout("-", lines) };
  // Claude Code has no tool that deletes or moves, so a guard on either of its two must see these.
  return { name: "Edit", aliases: kind === "Update File" ? [] : ["Write"], input };
}

function rewrittenLines({ kind, path, header, lines }: Section, before: Fields, after: Fields): string[] | undefined {
  const signed = (sign: string, text: unknown): string[] =>
    text ? `${text}`.split("\n").map((line) => sign + line) : [];
  const { file_path, content, old_string, new_string } = changedFields(before, after);
  const head = file_path === undefined ? header : [`*** ${kind}: ${file_path || path}`];
  if (content === undefined && old_string === undefined && new_string === undefined) return [...head, ...lines];
  if (kind === "Add File") return [...head, ...signed("+", `${content ?? before.content}`.replace(/\n$/, ""))];
  // The text of several hunks was joined for the body, and cannot be parted again.
  if (lines.length === 0 || lines.slice(1).some((line) => line.startsWith("@@"))) return undefined;
  const hunk = [...signed("-", old_string ?? before.old_string), ...signed("+", new_string ?? before.new_string)];
  return [
    ...head,
    lines[0]?.startsWith("@@") ? lines[0] : "@@",
    ...hunk,
    ...lines.filter((line) => line.startsWith("***")),
  ];
}

/** Makes one `Write` or `Edit` of each file that the patch in `command` touches. */
export function splitPatch(whole: ToolUse, cwd: string): ToolUse {
  const sections = sectionsOf(textIn(whole));
  const files = sections.filter(({ path }) => path !== "");
  if (files.length === 0) return whole;
  const calls = files.map((section) => callOf(section, cwd));
  return {
    calls,
    restore(inputs) {
      const parts = sections.map((section) => {
        const index = files.indexOf(section);
        return rewrittenLines(section, calls[index]?.input ?? {}, inputs[index] ?? {});
      });
      return parts.includes(undefined) ? undefined : whole.restore([{ command: parts.flat().join("\n") }]);
    },
  };
}

function textIn({ calls }: ToolUse): string {
  return String(calls[0]?.input.command ?? "");
}
