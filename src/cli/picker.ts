import {
  createPrompt,
  ExitPromptError,
  type KeypressEvent,
  useEffect,
  useKeypress,
  useRef,
  useState,
} from "@inquirer/core";
import { oneLine, printable } from "../base/text.js";
import { cut, pad, widthOf } from "./columns.js";

const MOST_ROWS = 15;
/** The filter, the two lines below the list, and one to spare. */
const OTHER_ROWS = 4;
const WIDEST_PADDING = 32;
const CLEAR_SCREEN = "\x1b[H\x1b[J";
const KEYS = ["Space marks", "Esc cancels", "Ctrl-A marks all shown", "↑↓ move"];

export interface Choice {
  id: string;
  description: string;
  marked?: boolean;
}

export interface Question {
  /** Short, as the filter is typed after it. */
  title: string;
  choices: Choice[];
  /** What Enter does while nothing is marked or typed. */
  ifNone: string;
}

interface Row {
  id: string;
  label: string;
  description: string;
  /** What the filter searches. */
  text: string;
}

interface State {
  filter: string;
  shown: Row[];
  cursor: number;
  marked: ReadonlySet<string>;
  /** The marks before a space that has just followed the filter, and may yet turn out to part two words. */
  beforeSpace?: ReadonlySet<string>;
}

const pageSize = (): number => Math.max(Math.min((process.stderr.rows || 24) - OTHER_ROWS, MOST_ROWS), 1);

function rowOf({ id, description }: Choice): Row {
  const [label, about] = [printable(oneLine(id)), printable(oneLine(description))];
  return { id, label, description: about, text: `${label} ${about}`.toLowerCase() };
}

/** Those that hold every word. The id that was typed comes first, then those that hold it, then the rest. */
function matching(rows: Row[], filter: string): Row[] {
  const words = filter.toLowerCase().split(" ");
  const wanted = words.join("-");
  const rank = ({ label }: Row): number => Number(label === wanted) + Number(label.toLowerCase().includes(wanted));
  return rows.filter(({ text }) => words.every((word) => text.includes(word))).sort((a, b) => rank(b) - rank(a));
}

function toggled(state: State, rows: Row[]): State {
  const marked = new Set(state.marked);
  const change = rows.every(({ id }) => marked.has(id)) ? "delete" : "add";
  for (const { id } of rows) marked[change](id);
  return { ...state, marked };
}

function afterKey(before: State, { name, ctrl }: KeypressEvent): State | undefined {
  const state = { ...before, beforeSpace: undefined };
  const { filter, shown, cursor, marked } = state;
  if (name === "space")
    return { ...toggled(state, shown.slice(cursor, cursor + 1)), beforeSpace: filter ? marked : undefined };
  if (ctrl && name === "a") return toggled(state, shown);
  const moves: Record<string, number> = {
    up: -1,
    down: 1,
    pageup: -pageSize(),
    pagedown: pageSize(),
    home: -shown.length,
    end: shown.length,
  };
  const move = moves[name];
  return move === undefined ? undefined : { ...state, cursor: Math.max(Math.min(cursor + move, shown.length - 1), 0) };
}

/** `line` is the filter as the reader has edited it. More letters take back the mark of a space just before them. */
function afterTyping({ filter: was, marked, beforeSpace }: State, line: string, rows: Row[]): State {
  const isNewWord = beforeSpace && line.length > was.length && line.startsWith(was);
  const filter = isNewWord ? `${was} ${line.slice(was.length)}` : line;
  return { filter, shown: matching(rows, filter), cursor: 0, marked: isNewWord ? beforeSpace : marked };
}

/** What Enter gives. Someone who has searched for one and marked none means that one. */
function answerOf({ filter, shown, cursor, marked }: State): string[] | undefined {
  if (marked.size > 0 || filter === "") return [...marked];
  const row = shown[cursor];
  return row && [row.id];
}

function render(state: State, ifNone: string): string {
  const { shown, cursor, marked } = state;
  const [width, size] = [(process.stderr.columns || 80) - 1, pageSize()];
  const first = Math.max(Math.min(cursor - Math.floor(size / 2), shown.length - size), 0);
  const page = shown.slice(first, first + size);
  const padding = Math.min(Math.max(...page.map(({ label }) => widthOf(label))), WIDEST_PADDING);
  const rows = page.map(({ id, label, description }, at) => {
    const lead = `${first + at === cursor ? ">" : " "} [${marked.has(id) ? "x" : " "}]`;
    return `${lead} ${pad(label, padding)}  ${description}`.trimEnd();
  });
  const answer = answerOf(state);
  const taken = marked.size > 0 ? `${marked.size} marked` : "this one";
  const enter = answer ? `  Enter ${answer.length > 0 ? `takes ${taken}` : ifNone}` : "";
  const place = shown.length > 0 ? `${cursor + 1}/${shown.length}` : "Nothing matches.";
  const keys = KEYS.reduce((line, key) => (line.length + key.length + 2 <= width ? `${line}, ${key}` : line));
  return [...rows, place + enter, keys].map((line) => cut(line, width)).join("\n");
}

const prompt = createPrompt<string[] | undefined, Question & { rows: Row[] }>((question, done) => {
  const { title, choices, rows, ifNone } = question;
  const [state, setState] = useState<State>(() => {
    const marked = new Set(choices.flatMap(({ id, marked }) => (marked ? [id] : [])));
    return { filter: "", shown: rows, cursor: 0, marked };
  });
  // Keys that arrive together, as pasted ones do, are all handled before the next render.
  const latest = useRef(state);
  useEffect(() => {
    const redraw = (): void => {
      // The terminal has folded the old lines in its own way, so there is no telling where they are.
      process.stderr.write(CLEAR_SCREEN);
      setState({ ...latest.current });
    };
    process.stderr.on("resize", redraw);
    return () => void process.stderr.off("resize", redraw);
  }, []);
  useKeypress((key, reader) => {
    if (key.name === "escape") return done(undefined);
    const isEnter = key.name === "return" || key.name === "enter";
    const answer = isEnter && answerOf(latest.current);
    if (answer) return done(answer);
    const moved = isEnter ? latest.current : afterKey(latest.current, key);
    latest.current = moved ?? afterTyping(latest.current, reader.line, rows);
    if (moved || latest.current.filter !== reader.line) {
      // The reader has taken the key for an edit of its line.
      reader.clearLine(0);
      reader.write(latest.current.filter);
    }
    setState(latest.current);
  });
  return [`${title} (type to filter): ${printable(state.filter)}`, render(state, ifNone)];
});

/** The ids that a person at the terminal marks, in the order of `choices`. Undefined after Escape or Ctrl-C. */
export async function pick(question: Question): Promise<string[] | undefined> {
  const rows = question.choices.map(rowOf);
  try {
    const picked = await prompt({ ...question, rows }, { output: process.stderr, clearPromptOnDone: true });
    return picked && rows.flatMap(({ id }) => (picked.includes(id) ? [id] : []));
  } catch (error) {
    if (error instanceof ExitPromptError) return undefined;
    throw error;
  }
}
