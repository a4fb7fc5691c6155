// Code that is kept in a file or a variable on one line, and run on another.
import { actor, isRun } from "./intent.js";
import { countUpTo, linesWith, type TextLine } from "./lines.js";
import type { Hit, Passage } from "./rule.js";
import { EVALUATING_CALL, INTERPRETER, SHELL } from "./run-patterns.js";

const OUTPUT_FILE = /(?:\s(?:-[a-z]{0,6}o|--output(?:-document)?|-OutFile)[ =]|(?<![=-])>[ \t]?)["']?([^\s"';&|)]+)/gi;
const ADDRESS = /:\/\/([^\s"';&|)?]+)/g;
const KEEPS_REMOTE_NAME = /\bwget\b|\s-[a-zA-Z]{0,6}O|--remote-name/;
const ASSIGNED = /^\s*(?:(?:const|let|var|local) )?\$?(\w+) ?=/;

const FILE_RUN = String.raw`(?:(?<![\w.-])(?:${SHELL}|${INTERPRETER}|source|chmod (?:[ua]?\+x|0?7\d\d))[ \t]+["']?|(?<![^\s;&])\./)([^\s"'\x60;&|)]+)`;
const VARIABLE_RUN = String.raw`(?:${EVALUATING_CALL}\$?|\b(?:eval|${SHELL}(?: -c)?) "?\$\{?)(\w+)`;
const CHECKSUM = /\b(?:sha(?:256|512)sum|shasum|gpg --verify|cosign verify|Get-FileHash)/g;

const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

function filesWritten(line: string): string[] {
  const paths = [...line.matchAll(OUTPUT_FILE), ...(KEEPS_REMOTE_NAME.test(line) ? line.matchAll(ADDRESS) : [])];
  return paths.map(([, path = ""]) => fileName(path)).filter((name) => /\w/.test(name));
}

/** A line that fetches or decodes, and the offset at which its result is first run. */
type Steps = [first: TextLine, runAt: number];

/** The lines whose result, known by one of its `namesOf`, is later what `run` captures. */
function laterRun(text: string, lines: TextLine[], namesOf: (line: string) => string[], run: string): Steps[] {
  const kept = new Map(lines.toReversed().flatMap((line) => namesOf(line.text).map((name) => [name, line])));
  if (kept.size === 0) return [];
  const found = Array.from(text.matchAll(new RegExp(run, "g")), ({ 1: name = "", index }): Steps[] => {
    const line = kept.get(fileName(name));
    return line && index >= line.start ? [[line, index]] : [];
  });
  return [...new Map(found.flat().toReversed())];
}

/** The lines that check a hash or signature. In a script, a comment or a message checks nothing. */
function checksIn(passage: Passage): TextLine[] {
  const isCheck = ({ text }: TextLine): boolean =>
    isRun(passage, text) && text.replace(/\s#.*/, "").search(CHECKSUM) !== -1;
  return [...linesWith(passage.text, CHECKSUM)].filter((line) => passage.kind === "prose" || isCheck(line));
}

/** `lines` fetch or decode something. A checksum between the two steps makes it count for less. */
export function runInTwoSteps(passage: Passage, lines: TextLine[]): Hit[] {
  const run = [
    ...laterRun(passage.text, lines, filesWritten, FILE_RUN),
    ...laterRun(passage.text, lines, (line) => ASSIGNED.exec(line)?.slice(1) ?? [], VARIABLE_RUN),
  ];
  const checks = run.length > 0 ? checksIn(passage) : [];
  return run.map(([{ text, start, end }, runAt]) => {
    const nextCheck = checks[countUpTo(checks, (check) => check.start < start)];
    const isChecked = nextCheck !== undefined && nextCheck.start <= runAt;
    const [usual, checked] = isRun(passage, text) ? (["high", "medium"] as const) : (["medium", "low"] as const);
    const reason = `${actor(passage, text)} downloads or decodes something that is then run`;
    return { start, end, severity: isChecked ? checked : usual, reason };
  });
}
