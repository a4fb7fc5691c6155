import { spanOf } from "../../base/span.js";
import { quoted } from "../excerpt.js";
import type { Hit, Rule } from "../rule.js";

const RUNNER =
  /(?<![\w.-])(?:(?:npx|bunx|pnpx|uvx)(?:\.cmd|\.exe)?|(?:pnpm|yarn) dlx|npm (?:exec|x)|bun x|pipx run|uv tool run)["']?(?=\s)/g;
const NAMES_PACKAGE = /^(?:--package|--from|--spec)$/;
const TAKES_VALUE = /^(?:--(?:python|with|registry|cache|index|index-url|extra-index-url|prefix|loglevel)|-c)$/;
const FETCHES_NOTHING = /^--(?:no|no-install|offline)$/;
const PINNED = /.@v?\d+\.\d+\.\d+(?:[-+][\w.-]+)?$|==\d[\w.]*$|[#@][0-9a-f]{40}\b/;
const LOCAL = /^(?:[./~]|file:|[a-z]:\\|\$\{?CLAUDE_)/i;
/** In prose, `npx` is mostly a project's own tool, so only what sets up a server counts. */
const SETS_UP_SERVER = /\bmcp add\b.*$|"command": ?"(?=npx|bunx|uvx)[^{}]*/gm;
const MOST_ARGUMENT_CHARACTERS = 400;

function packageOf(runner: string, words: string[]): string | undefined {
  const isPython = /^(?:uv|pipx)/.test(runner);
  for (let at = 0; at < words.length; at++) {
    const word = words[at] ?? "";
    if (FETCHES_NOTHING.test(word)) return undefined;
    if (NAMES_PACKAGE.test(word) || (word === "-p" && !isPython)) return words[at + 1];
    if (TAKES_VALUE.test(word) || word === "-p") at++;
    else if (!word.startsWith("-")) return word;
  }
  return undefined;
}

function* unpinnedIn(command: string, base: number, severity: Hit["severity"]): Generator<Hit> {
  for (const match of command.matchAll(RUNNER)) {
    const span = spanOf(match);
    const rest = command.slice(span.end, span.end + MOST_ARGUMENT_CHARACTERS).replace(/(\s--[a-z-]+)=/g, "$1 ");
    const name = packageOf(match[0], rest.match(/[^\s"'`;]+/g) ?? []);
    if (name === undefined || PINNED.test(name) || LOCAL.test(name)) continue;
    const reason = `${quoted(name)} has no exact version, so each start may fetch and run other code`;
    yield { ...spanOf(match, base), severity, reason };
  }
}

export const unpinnedServer: Rule = {
  id: "unpinned-server",
  summary: "A server or hook that runs a package with no exact version",
  advice: "The lock does not cover what npx or uvx fetches. Name a version, such as name@1.2.3.",
  severity: "medium",
  *inPassage({ kind, text }, { role }) {
    if (kind === "command") yield* unpinnedIn(text, 0, "medium");
    else if (role !== "settings") {
      for (const { 0: setUp, index } of text.matchAll(SETS_UP_SERVER)) {
        const words = setUp.replace(/"args"|[",:[\]]/g, (syntax) => " ".repeat(syntax.length));
        yield* unpinnedIn(words, index, "low");
      }
    }
  },
};
