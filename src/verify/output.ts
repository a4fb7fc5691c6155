import { stripVTControlCharacters } from "node:util";
import { count, shorten } from "../base/text.js";

const KEPT_CHARACTERS = 256 * 1024;
const SHOWN = { lastLines: 30, earlierLines: 10, lineCharacters: 300 };
/** How test runners and compilers start to speak of a failure. A long run's summary often does not name it again. */
const NAMES_FAILURE = /^\s*(not ok\b|(--- )?FAIL(ED)?\b|[✗✖×●] |panic:|\w*Error\b|error(\[\w+\])?:)|\berror TS\d+/;

/** Holds the end of a command's output, however much it prints. */
export function outputKeeper(): { add(text: string): void; text(): string } {
  let [kept, total] = ["", 0];
  return {
    add(text) {
      total += text.length;
      kept += text;
      if (kept.length > 2 * KEPT_CHARACTERS) kept = kept.slice(-KEPT_CHARACTERS);
    },
    text() {
      const dropped = total - KEPT_CHARACTERS;
      const note = dropped > 0 ? `[${count(dropped, "earlier character")} not kept]\n` : "";
      return note + linesAsSeen(kept.slice(-KEPT_CHARACTERS)).join("\n");
    },
  };
}

/** Without colours, and with only the last state of a line that was redrawn. */
export function linesAsSeen(text: string): string[] {
  const lines = stripVTControlCharacters(text).split("\n");
  return lines.map((line) => line.trimEnd().split("\r").at(-1) ?? "");
}

/** The part worth reading first. */
export function excerptOf(output: string): string {
  const lines = output.split("\n").filter(Boolean);
  const before = lines.slice(0, -SHOWN.lastLines);
  const failures = before.filter((line) => NAMES_FAILURE.test(line)).slice(0, SHOWN.earlierLines);
  const gap = before.length > failures.length ? ["…"] : [];
  return [...failures, ...gap, ...lines.slice(-SHOWN.lastLines)]
    .map((line) => shorten(line, SHOWN.lineCharacters))
    .join("\n");
}
