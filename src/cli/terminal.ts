import { sep } from "node:path";
import type { Diagnostic, Severity } from "../base/diagnostics.js";
import type { Environment } from "../base/environment.js";
import { groupBy } from "../base/records.js";
import { oneLine, printable, printableLine } from "../base/text.js";
import { paragraph } from "./paragraph.js";

/** Fewer of a kind that asks for nothing to be done. */
const MOST_OF_ONE_KIND = { withHint: 10, withoutHint: 3 };
const PROGRESS_INTERVAL_MS = { terminal: 100, log: 2000 };

const COLOURS = { bold: [1, 22], dim: [2, 22], red: [31, 39], yellow: [33, 39] } as const;
export type Colour = keyof typeof COLOURS;
export const SEVERITY: Record<Severity, { label: string; colour: Colour }> = {
  error: { label: "error", colour: "red" },
  warning: { label: "warning", colour: "yellow" },
  info: { label: "note", colour: "dim" },
};

export type Piece = string | { colour: Colour; text: string };

/** Text, which may span lines, or the pieces of exactly one line, some coloured. All of it is made printable. */
export type FixedLine = string | Piece[];

/** That, or lines that are laid out for the width of the stream that gets them, which is undefined in a pipe. */
export type Line = FixedLine | ((width: number | undefined) => FixedLine[]);

export interface Output {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

export type Streams = Record<"stdout" | "stderr", Output>;

/** The only code that writes to the streams: results to stdout, all else to stderr. */
export interface Terminal {
  /** Whether there is someone to ask. */
  interactive: boolean;
  /** Whether stdout is something other than a terminal. */
  isPiped: boolean;
  print(lines: Line[]): void;
  /** For what the user must see although stdout is taken. */
  tell(lines: Line[]): void;
  /** Exact text for a pipe; printable text for a terminal. */
  write(text: string): void;
  /** Skips any that it has reported before. With `brief`, a long run of one kind is cut short. */
  report(diagnostics: Diagnostic[], options?: { brief?: boolean }): void;
  progress(message: string): void;
  /** Takes the progress line away, for a prompt that draws itself. */
  clearProgress(): void;
  /** The line that was typed, trimmed. */
  answerTo(question: string): Promise<string>;
}

/** On one line, after the file and line that it is about. */
export function placedMessage({ message, path, line }: Diagnostic, cwd: string | undefined): string {
  const shown = cwd && path?.startsWith(cwd + sep) ? path.slice(cwd.length + 1) : path;
  return oneLine(shown ? `${shown}${line ? `:${line}` : ""}: ${message}` : message);
}

export function createTerminal(cwd: string | undefined, env: Environment, { stdout, stderr }: Streams): Terminal {
  const reported = new Set<string>();
  let progressShown = false;
  let lineIsOpen = false;
  let lastProgress = Date.now();

  function clearProgress(): void {
    if (progressShown) stderr.write("\r\x1b[K");
    progressShown = false;
  }

  function send(stream: Output, lines: Line[]): void {
    const colours = stream.isTTY && !env.NO_COLOR && env.TERM !== "dumb";
    const render = (piece: Piece): string => {
      if (typeof piece === "string") return printableLine(piece);
      const [on, off] = COLOURS[piece.colour];
      return colours ? `\x1b[${on}m${printableLine(piece.text)}\x1b[${off}m` : printableLine(piece.text);
    };
    clearProgress();
    if (lines.length === 0) return;
    // Both streams often go to one place, and exact text or an abandoned question may not have ended its line.
    if (lineIsOpen) stderr.write("\n");
    lineIsOpen = false;
    const width = (stream.isTTY && stream.columns) || undefined;
    const fixed = lines.flatMap((line) => (typeof line === "function" ? line(width) : [line]));
    stream.write(
      `${fixed.map((line) => (typeof line === "string" ? printable(line) : line.map(render).join(""))).join("\n")}\n`,
    );
  }

  function describe(diagnostic: Diagnostic): Line[] {
    const { severity, hint } = diagnostic;
    const { label, colour } = SEVERITY[severity];
    return [
      paragraph(placedMessage(diagnostic, cwd), { lead: { colour, text: `${label}: ` }, indent: 2 }),
      ...(hint ? [paragraph(oneLine(hint), { lead: "  ", colour: "dim" })] : []),
    ];
  }

  return {
    get interactive() {
      return Boolean(stderr.isTTY && process.stdin.isTTY);
    },
    isPiped: !stdout.isTTY,
    print: (lines) => send(stdout, lines),
    tell: (lines) => send(stderr, lines),
    write(text) {
      clearProgress();
      stdout.write(stdout.isTTY ? printable(text.replaceAll("\r\n", "\n")) : text);
      lineIsOpen = /[^\n]/.test(text.slice(-1));
    },
    report(diagnostics, { brief = true } = {}) {
      const fresh = diagnostics.filter((diagnostic) => {
        const key = JSON.stringify([diagnostic.severity, placedMessage(diagnostic, cwd), diagnostic.hint]);
        return !reported.has(key) && reported.add(key);
      });
      const kinds = [...groupBy(fresh, ({ code }) => code).values()];
      const shortened = kinds.flatMap((kind): Line[] => {
        const most = MOST_OF_ONE_KIND[kind[0].hint ? "withHint" : "withoutHint"];
        const rest = kind.length - most;
        const more = rest > 0 ? [`  …and ${rest} more of that kind (${kind[0].code}); --json lists them all.`] : [];
        return [...kind.slice(0, most).flatMap(describe), ...more];
      });
      send(stderr, brief ? shortened : fresh.flatMap(describe));
    },
    progress(message) {
      const redraws = stderr.isTTY && env.TERM !== "dumb";
      if (Date.now() - lastProgress < PROGRESS_INTERVAL_MS[redraws ? "terminal" : "log"]) return;
      lastProgress = Date.now();
      if (redraws) stderr.write(`\r\x1b[K${printable(oneLine(message)).slice(0, (stderr.columns || 80) - 1)}`);
      else send(stderr, [oneLine(message)]);
      progressShown = redraws === true;
    },
    clearProgress,
    async answerTo(question) {
      const { createInterface } = await import("node:readline");
      clearProgress();
      const reader = createInterface({ input: process.stdin, output: process.stderr });
      return new Promise((resolve) => {
        // Ctrl-C and Ctrl-D close the reader, and mean no.
        lineIsOpen = true;
        reader.once("close", () => resolve(""));
        reader.question(`${printableLine(question)} `, (answer) => {
          lineIsOpen = false;
          resolve(answer.trim());
          reader.close();
        });
      });
    },
  };
}
