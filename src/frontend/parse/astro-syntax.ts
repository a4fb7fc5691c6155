// Astro's compiler is 5 MB of WebAssembly. Its syntax is HTML with `{expressions}`, in which markup may stand again, so
// this finds where each begins and ends, and leaves the JavaScript to Babel.
import type { Snippet } from "./javascript.js";
import { refuseDepth } from "./reading.js";
import { blank, matchAt, type Source, type Span, SyntaxFault } from "./source.js";

export type AstroNode = AstroTag | (Snippet & { kind: "text" | "code" });

export interface AstroTag {
  kind: "tag";
  /** Empty for `<>`. */
  name: string;
  opening: Span;
  attributes: AstroAttribute[];
  children: AstroNode[];
}

export interface AstroAttribute extends Span {
  /** `...` for a spread. */
  name: string;
  value?: Snippet & { kind: "text" | "code" };
}

interface AstroMarkup {
  nodes: AstroNode[];
  /** The markup inside expressions, by the offset of the `_` that stands for it in their text. */
  islands: Map<number, AstroNode[]>;
}

interface Scan extends Pick<AstroMarkup, "islands"> {
  source: Source;
  text: string;
  at: number;
  depth: number;
}

const VOID = /^(area|base|br|col|embed|hr|img|input|link|meta|param|source|track|wbr)$/;
const CLOSED_BY_SIBLING = /^(li|p|option|dt|dd|tr|td|th)$/;
const START_TAG = /<(?:[A-Za-z][^\s/>{]*|(?=>))/y;
const END_TAG = /<\/([^\s>]*)\s*>/y;
const IGNORED = /<!--.*?(?:-->|$)|<[!?][^>]*>/sy;
const SPACE_OR_COMMENT = /(?:\s+|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const STRING_OR_WORD = /"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'|[\p{ID_Continue}$]+|\+\+|--/uy;
const REGEX_LITERAL = /\/(?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+\//y;
const TAKES_OPERAND = /^(return|typeof|case|in|of|else|do|void|await|yield|default)$/;

function take(scan: Scan, pattern: RegExp): string {
  const found = matchAt(pattern, scan.text, scan.at);
  scan.at += found.length;
  return found;
}

const sees = ({ text, at }: Scan, pattern: RegExp): boolean => matchAt(pattern, text, at) !== "";

function fault({ source }: Scan, offset: number, cause: string): SyntaxFault {
  return new SyntaxFault(source.lineAt(offset), cause);
}

/** From a backtick to past its partner. */
function scanTemplate(scan: Scan): string {
  const start = scan.at++;
  let text = "`";
  for (;;) {
    text += take(scan, /(?:[^`\\$]+|\\[\s\S]|\$(?!\{))*/y);
    if (take(scan, /`/y)) return `${text}\``;
    if (!take(scan, /\$(?=\{)/y)) throw fault(scan, start, "A template string is never closed");
    text += `\${${scanCode(scan).text}}`;
  }
}

/** Unlike JSX, several tags and comments in a row are one value. */
function scanIsland(scan: Scan): string {
  const start = scan.at;
  const nodes: AstroNode[] = [];
  let end = start;
  while (sees(scan, IGNORED) || sees(scan, START_TAG)) {
    if (!take(scan, IGNORED)) nodes.push(scanTag(scan, []));
    end = scan.at;
    take(scan, /(?:\s+|\{\s*\/\*[\s\S]*?\*\/\s*\})*/y);
  }
  scan.at = end;
  scan.islands.set(start, nodes);
  return `_${blank(scan.text.slice(start + 1, end))}`;
}

/** From `{` to past its partner. The text is empty when there are only comments. */
function scanCode(scan: Scan): Snippet & { kind: "code" } {
  const start = ++scan.at;
  let [text, braces, wantsOperand, isEmpty] = ["", 0, true, true];
  for (;;) {
    text += take(scan, SPACE_OR_COMMENT);
    const next = scan.text[scan.at];
    if (next === undefined) throw fault(scan, start, "This { is never closed");
    if (next === "}" && braces === 0) break;
    isEmpty = false;
    let token: string = take(scan, STRING_OR_WORD) || (wantsOperand ? take(scan, REGEX_LITERAL) : "");
    if (!token && next === "`") token = scanTemplate(scan);
    if (!token && wantsOperand && (sees(scan, START_TAG) || sees(scan, IGNORED))) token = scanIsland(scan);
    // `!` keeps things as they were: it may negate what follows, or assert what came before.
    if (token || next !== "!") wantsOperand = token ? TAKES_OPERAND.test(token) : !")]}".includes(next);
    if (!token) braces += Number(next === "{") - Number(next === "}");
    text += token || scan.text[scan.at++];
  }
  scan.at++;
  return { kind: "code", text: isEmpty ? "" : text, start };
}

function scanValue(scan: Scan): AstroAttribute["value"] {
  const start = scan.at;
  if (scan.text[start] === "{") return scanCode(scan);
  if (scan.text[start] === "`") return { kind: "code", text: scanTemplate(scan), start };
  const quoted = take(scan, /"[^"]*"|'[^']*'/y);
  if (quoted) return { kind: "text", text: quoted.slice(1, -1), start: start + 1 };
  return { kind: "text", text: take(scan, /(?:[^\s>/]|\/(?!>))*/y), start };
}

function scanAttribute(scan: Scan): AstroAttribute {
  const start = scan.at;
  if (scan.text[start] !== "{") {
    const name = take(scan, /.[^\s=/>]*/y);
    const value = take(scan, /\s*=\s*/y) ? scanValue(scan) : undefined;
    return { name, value, start, end: scan.at };
  }
  const value = scanCode(scan);
  const isSpread = /^\s*\.\.\./.test(value.text);
  if (isSpread) value.text = value.text.replace("...", "   ");
  return { name: isSpread ? "..." : value.text.trim(), value, start, end: scan.at };
}

function scanRawText(scan: Scan, { name, opening }: AstroTag): AstroNode {
  const start = scan.at;
  const end = scan.text.indexOf(`</${name}`, start);
  if (end === -1) throw fault(scan, opening.start, `<${name}> is never closed`);
  scan.at = end;
  return { kind: "text", text: scan.text.slice(start, end), start };
}

/** `open` names the tags round it, up to the nearest expression. */
function scanTag(scan: Scan, open: string[]): AstroTag {
  const start = scan.at;
  refuseDepth(scan.source, scan.depth, start);
  const name = take(scan, START_TAG).slice(1);
  const attributes: AstroAttribute[] = [];
  let closer = "";
  while (!closer) {
    take(scan, /(?:\s+|\/\*[\s\S]*?\*\/|\/\/(?!>).*|\/(?!>))*/y);
    if (scan.at >= scan.text.length) throw fault(scan, start, `The tag <${name}> never ends`);
    closer = take(scan, /\/?>/y);
    if (!closer) attributes.push(scanAttribute(scan));
  }
  const named = attributes.filter((attribute) => attribute.name);
  const tag: AstroTag = { kind: "tag", name, opening: { start, end: scan.at }, attributes: named, children: [] };
  if (closer === "/>" || VOID.test(name)) return tag;
  const isRaw = /^(script|style|math)$/.test(name) || attributes.some((attribute) => attribute.name === "is:raw");
  scan.depth++;
  tag.children = isRaw ? [scanRawText(scan, tag)] : scanChildren(scan, [...open, name]);
  scan.depth--;
  if (endTagAt(scan) === name) take(scan, END_TAG);
  return tag;
}

function endTagAt({ text, at }: Scan): string | undefined {
  END_TAG.lastIndex = at;
  return END_TAG.exec(text)?.[1];
}

/** As in HTML, an end tag closes whatever is open inside it, and one that closes nothing is passed over. */
function scanChildren(scan: Scan, open: string[]): AstroNode[] {
  const nodes: AstroNode[] = [];
  while (scan.at < scan.text.length) {
    const start = scan.at;
    const [closing, starting] = [endTagAt(scan), matchAt(START_TAG, scan.text, start)];
    if (closing !== undefined && open.includes(closing)) break;
    if (starting.slice(1) === open.at(-1) && CLOSED_BY_SIBLING.test(starting.slice(1))) break;
    if (starting) nodes.push(scanTag(scan, open));
    else if (scan.text[start] === "{") nodes.push(scanCode(scan));
    else if (!take(scan, END_TAG) && !take(scan, IGNORED)) {
      nodes.push({ kind: "text", text: take(scan, /[\s\S](?:[^<{]+|<(?![A-Za-z/!?>]))*/y), start });
    }
  }
  return nodes;
}

/** The markup from `start`, which is past the front matter. */
export function scanAstro(source: Source, start: number): AstroMarkup {
  const scan: Scan = { source, text: source.text, at: start, depth: 0, islands: new Map() };
  return { nodes: scanChildren(scan, []), islands: scan.islands };
}
