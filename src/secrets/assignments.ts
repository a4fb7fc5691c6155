// Finds the value that follows a secret's name in a command, a settings file, code or prose.
import type { Span } from "../base/span.js";
import { isStandIn, secretNamed } from "./names.js";

export interface SecretSpan extends Span {
  /** It is hidden here, but its value is not looked for elsewhere. */
  onlyHere?: boolean;
}

/** `name=`, `"name": `, `name := `, `**name:** ` or `--name `. */
const NAME =
  /(?<![\w.-])(?:([\w.-]{2,100})(?:\\?["']|\*\*)?\]?([ \t]{0,20}(?::=|=(?![=>])|=>|:\*\*(?!\*)|:(?!:|\/\/))[ \t]{0,20})|(--[\w-]{2,60}) +(?![-<>|]))/g;
const QUOTED =
  /\\"((?:[^\\\n]|\\[^"\n]){0,2000})\\"|"((?:[^"\\\n]|\\.){0,2000})"|'([^'\n]{0,2000})'|`([^`\n]{0,2000})`/dy;
const BARE = /["']?((?:[^\s"'`&;\\]|[&;](?![\s&]|$|[\w.-]{1,40}=)|\\(?![n"\s])){1,20000})/dy;
const REST_OF_LINE = /((?:[^\s#]|(?<! )#| (?=[^\s#])){1,20000})/dy;
/** Plain words to the end of the line. */
const MORE_WORDS = /((?: +[\p{L}\p{N}][\p{L}\p{N}'!?.,-]{0,60}){1,30})(?=[ \t]{0,20}(?:#|\\n|$))/dmuy;
const ASSIGNMENT_ABOVE = /(?:^|\n)[A-Z_][A-Z_\d]*=.*\r?\n$/;
const ASSIGNMENT_BELOW = /^.*\r?\n[A-Z_][A-Z_\d]*=/;
const YAML_BLOCK = /[|>][+-]?\r?\n([ \t]{1,200})(\S.*(?:\r?\n\1.*){0,200})/dy;

/** How much of a value tells its sort. */
const GLANCE = 100;
/** `read(file)`, `env["A"]`, `accessToken,`, or the start of an object or list. */
const CODE = /^(?:[a-z_.?]+(?:\([\w."' ,]*(?:\)|$)|\[["'])|[a-z_.?]+[,;)]+(?:\s|$)|[[{(](?:\s|["']|$))/i;
/** In such code, a secret would be in quotation marks. */
const DECLARES = /\b(?:const|let|var) $/;
/** How a sentence about a secret goes on. A passphrase may start so too. */
const SENTENCE =
  /^(?:see|ask|run|use|read|get|set|check|create|copy|stored|kept|from|in|the|your|same|must|cannot|authentication) [^\s#]/i;
const REFUSED_LOGIN = /^authentication failed\b/i;
const ABOUT_FLAG = /^(?:flag|option|argument)\b/i;
/** Markdown's backticks hold the command that gets a secret more often than a secret with spaces. */
const COMMAND = /^`[a-z][\w.-]* [^`\n]/;

export function spanOfGroup({ indices }: RegExpExecArray): Span | undefined {
  const group = indices?.slice(1).findLast(Boolean);
  return group && { start: group[0], end: group[1] };
}

function spanAt(pattern: RegExp, text: string, index: number): Span | undefined {
  pattern.lastIndex = index;
  const match = pattern.exec(text);
  return match ? spanOfGroup(match) : undefined;
}

/** Whether what follows the name, unquoted, is code or prose. In doubt, a password's name says that it is not. */
function isNoValue(next: string, name: string, sign: string, isPassword: boolean): boolean {
  const word = /^[^\s"'`]*/.exec(next)?.[0] ?? "";
  const bare = word.replace(/[,;)]{1,5}$/, "");
  if (word && isStandIn(bare)) return true;
  const namesAnother = /^[a-z_.?]+$/i.test(bare) && secretNamed(bare) !== undefined;
  if (!sign.includes("=") && (isPassword ? REFUSED_LOGIN : SENTENCE).test(next)) return true;
  if (sign === " " && ABOUT_FLAG.test(next)) return true;
  if (sign === "=" || sign === " ")
    return (namesAnother && /[,)]/.test(word)) || /^[a-z_.]*(\(["')]|\[["'])/i.test(next);
  if (CODE.test(next) || (namesAnother && bare.includes("."))) return true;
  // `auth.go:12:`, `auth-service:1.2`, `token:refresh`.
  if (sign === ":" && (/^v?\d+[:.]/.test(word) || (!isPassword && !/\d/.test(word)))) return true;
  // Test runners and commit subjects write these before a colon.
  if (/^(pass|auth)$/i.test(name)) return name === "PASS" || /^([a-z]*|\d*)[.,]?$/i.test(word);
  return !isPassword && /^[a-z]+ [a-z]|^[a-z-]{1,12},? [^\s#]/i.test(next);
}

function valueAfter(text: string, match: RegExpExecArray, name: string, isPassword: boolean): SecretSpan | undefined {
  const [whole, , sign = " "] = match;
  const at = match.index + whole.length;
  const next = text.slice(at, at + GLANCE);
  const mayBePassphrase = /pass|pw/i.test(name) && /^`[\w ]+`/.test(next);
  if (sign.includes(":") && COMMAND.test(next) && !mayBePassphrase) return undefined;
  const closed = spanAt(QUOTED, text, at) ?? spanAt(YAML_BLOCK, text, at);
  if (closed) return closed;
  const before = text.slice(Math.max(0, match.index - 30), match.index);
  if ((DECLARES.test(before) && /^[\w(]/.test(next) && sign.includes(" ")) || isNoValue(next, name, sign, isPassword))
    return undefined;
  // In a YAML or INI file, a password may have spaces.
  const startsLine = /(^|\n)[\s\d→+-]*$/.test(before);
  const isSetting = startsLine && /[:=]\s/.test(sign);
  // Anywhere, a word such as "the" is only the start of one.
  if (isPassword && (isSetting || SENTENCE.test(next))) return spanAt(REST_OF_LINE, text, at);
  const bare = spanAt(BARE, text, at);
  // A plain word after `token:` or `--token` is more often prose than a token.
  return bare && { ...bare, onlyHere: !isPassword && sign !== "=" && /^[a-z]{1,10}(\s|$)/i.test(next) };
}

/**
 * `PASSPHRASE=two words` is a setting in a .env file, but in a shell `PGPASSWORD=x psql` starts a program. So the later
 * words count only for a passphrase, after `export`, or among other settings.
 */
function withLaterWords(text: string, { 2: sign, index }: RegExpExecArray, name: string, first: Span): Span[] {
  const more = sign === "=" && spanAt(MORE_WORDS, text, first.end);
  if (!more) return [];
  const before = text.slice(Math.max(0, index - GLANCE), index);
  const isSetting =
    /phrase/i.test(name) ||
    /\bexport $/.test(before) ||
    ASSIGNMENT_ABOVE.test(before) ||
    (/(^|\n)$/.test(before) && ASSIGNMENT_BELOW.test(text.slice(more.end, more.end + GLANCE)));
  return isSetting ? [{ start: first.start, end: more.end }] : [];
}

export function assignedSecrets(text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  const names = new RegExp(NAME);
  for (let match = names.exec(text); match; match = names.exec(text)) {
    // In a JSON string, the `n` of `\n` joins the name.
    const name = (match[1] ?? match[3] ?? "").slice(text[match.index - 1] === "\\" ? 1 : 0);
    const kind = secretNamed(name);
    const span = kind && valueAfter(text, match, name, kind === "password");
    if (!span) continue;
    spans.push(span, ...(kind === "password" ? withLaterWords(text, match, name, span) : []));
    names.lastIndex = span.end;
  }
  return spans;
}
