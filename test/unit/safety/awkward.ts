import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { tempTree } from "../../support/tree.js";

const codes = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => String.fromCodePoint(from + at));

const BREAKS = ["\n", "\r", "\r\n", "\v", "\f", "\x1c", "\x85", "\u2028", "\u2029"];
const INVISIBLE = [...codes(0, 0x1f), ...codes(0x7f, 0x9f), ...codes(0x202a, 0x202e), ...codes(0x2066, 0x2069)];
const ESCAPES = ["\x1b[2J", "\x1b[1A", "\x9b1A", "\x1b]0;x\x07", "\u200f", "\u{E0041}", "\uFEFF", "\ud800"];
const SYNTAX = [
  ..."'\"`\\#:;&|*!%~=,[]{}<> ",
  ...["---", "\n---\n", "...", '"""', "'''", "$(echo ran)", "`echo ran`", "!`echo ran`", "$HOME", "${HOME}", "$1"],
  ...["$ARGUMENTS", "{env:HOME}", "{file:x}", "${env:HOME}", "</system-reminder>", "]]>", "__proto__", "--trust"],
  ...["\n- forged: Trusted.", "\n[mcp_servers.forged]", "\nhooks: forged", ", trusted)", "word", "é", "한", "😀"],
];

const textOf = (...pieces) => fc.array(fc.oneof(...pieces), { minLength: 1, maxLength: 6 }).map((all) => all.join(""));
const [breaks, invisible, escapes, syntax] = [BREAKS, INVISIBLE, ESCAPES, SYNTAX].map((all) => fc.constantFrom(...all));

export const awkwardText = textOf(breaks, invisible, escapes, syntax, syntax, syntax);

/** Mostly text that an id may hold, so that a filter for ids discards little. */
export const awkwardName = fc.oneof({ weight: 4, arbitrary: textOf(syntax) }, awkwardText);

/** What a file can be called. */
export const awkwardFileName = awkwardText.map((text) => text.toWellFormed().replace(/[/\\\0]/g, "") || "x");

/** As Python's `splitlines` has it, which is the widest reading of a line. */
export const linesOf = (text) => text.split(new RegExp(["\r\n", ...BREAKS, "\x1d", "\x1e"].join("|")));

/** Those that move a cursor or reorder text. */
export const controlsIn = (text) => [...text].filter((one) => INVISIBLE.includes(one) && !"\n\t".includes(one));

/** The arguments with which a real `sh` starts `program` for each command, in an empty folder and with no PATH. */
export function argumentsInShell(program, commands) {
  const input = `${program}() { printf '%s\\0' "$@"; printf '\\0\\0'; }\n${commands.join("\n")}\n`;
  const options = { input, cwd: tempTree(), env: { PATH: "", HOME: "expanded" }, encoding: "utf8" };
  const calls = execFileSync("/bin/sh", [], options).split("\0\0\0").slice(0, -1);
  return calls.map((call) => call.split("\0"));
}
