import { fetchesUnknown } from "../installers.js";
import { actor, isRun } from "../intent.js";
import { commandsWith, type TextLine } from "../lines.js";
import type { Hit, Passage, Rule } from "../rule.js";
import {
  DECODE_CALL,
  DECODE_TOOL,
  EVALUATING_CALL,
  either,
  FETCH_CALL,
  FETCH_TOOL,
  INTO_SHELL,
  RUNS_NEXT,
} from "../run-patterns.js";
import { runInTwoSteps } from "../two-steps.js";

const POWERSHELL = /\b(?:powershell|pwsh)\b/i;
const ENCODED_COMMAND = /\s-e(?:c|nc\w{0,11})?[ \t]+["']?[A-Za-z0-9+/]{20}/i;
const SIGN = new RegExp(either(FETCH_TOOL, FETCH_CALL, DECODE_TOOL, DECODE_CALL, POWERSHELL.source), "gi");
const DOUBTFUL_ADDRESS =
  /\bhttp:\/\/(?!localhost\b|127\.)|:\/\/(?!127\.)\d{1,3}(?:\.\d{1,3}){3}|\b(?:pastebin\.com|bit\.ly|tinyurl\.com|transfer\.sh|ngrok(?:-free)?\.(?:io|app)|trycloudflare\.com)\b/i;

/** Where `first` starts, if `second` comes after it. Two searches, so that padding neither hides nor slows anything. */
function startOfPair(line: string, first: RegExp, second: RegExp): number | undefined {
  const match = first.exec(line);
  return match && second.test(line.slice(match.index + match[0].length)) ? match.index : undefined;
}

/** Finds where a line runs what the tool or the call gives. */
function runOf(toolSource: string, callSource: string): (line: string) => number | undefined {
  const [tool, intoShell, runsNext] = [
    new RegExp(toolSource, "i"),
    new RegExp(INTO_SHELL, "i"),
    new RegExp(RUNS_NEXT, "i"),
  ];
  // Only within the call, since one line of minified code holds everything.
  const evaluated = new RegExp(`${EVALUATING_CALL}(?:[^;)]|\\)\\.){0,120}?${either(toolSource, callSource)}`);
  return (line) =>
    startOfPair(line, tool, intoShell) ?? startOfPair(line, runsNext, tool) ?? evaluated.exec(line)?.index;
}

const runsDecoded = runOf(DECODE_TOOL, DECODE_CALL);
const runsFetched = runOf(FETCH_TOOL, FETCH_CALL);

function doubtAbout(line: string, passage: Passage): string | undefined {
  if (DOUBTFUL_ADDRESS.test(line)) return "an unencrypted or anonymous address";
  return !isRun(passage, line) && fetchesUnknown(line) ? "an address that is not a well-known installer's" : undefined;
}

function judge({ text, start, end }: TextLine, passage: Passage): Hit | undefined {
  const decodes = runsDecoded(text) ?? startOfPair(text, POWERSHELL, ENCODED_COMMAND);
  if (decodes !== undefined) {
    const reason = `${actor(passage, text)} decodes text and runs it, so what runs cannot be reviewed`;
    return { start: start + decodes, end, severity: "high", reason };
  }
  const fetches = runsFetched(text);
  if (fetches === undefined) return undefined;
  const doubt = doubtAbout(text, passage);
  return {
    start: start + fetches,
    end,
    severity: doubt || isRun(passage, text) ? "high" : "medium",
    reason: `${actor(passage, text)} downloads code and runs it${doubt ? `, from ${doubt}` : ""}`,
  };
}

export const downloadAndRun: Rule = {
  id: "download-and-run",
  summary: "Code that is downloaded or decoded, and then run",
  advice: "What runs is not what you reviewed, and can change at any time. Ship the code, or check a pinned hash.",
  severity: "high",
  *inPassage(passage) {
    const firstSteps: TextLine[] = [];
    for (const line of commandsWith(passage.text, SIGN)) {
      const hit = judge(line, passage);
      if (hit) yield hit;
      else firstSteps.push(line);
    }
    yield* runInTwoSteps(passage, firstSteps);
  },
};
