// Each pattern finds one part, and the next search starts where it ended. So padding neither hides nor slows anything.
import { actor, isRun } from "../intent.js";
import { commandsWith, type TextLine } from "../lines.js";
import type { Hit, Passage, Rule } from "../rule.js";

const either = (...parts: string[]): string => `(?:${parts.join("|")})`;
const pattern = (source: string, flags = "i"): RegExp => new RegExp(source, flags);

const FETCH_TOOL = String.raw`\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)(?:\.exe)?["']?[ \t]+(?=[^\s|])`;
const FETCH = either(
  FETCH_TOOL,
  String.raw`\bDownloadString\b`,
  String.raw`\b(?:urlopen|(?:requests|httpx)\.get|fetch)\(`,
);
const DECODE = either(
  String.raw`\bbase(?:64|32)[ \t]+(?:-\w{1,3} ){0,2}(?:-[a-z]?d[a-z]?|--decode)\b`,
  String.raw`\bxxd[ \t]+(?:-p )?-p?r`,
  String.raw`\bopenssl (?:enc|base64)\b`,
  String.raw`\b(?:b64decode|FromBase64String|base64_decode|fromhex|atob)\(`,
  String.raw`\bBuffer\.from\([^,()]{1,4000}, ?["'](?:base64|hex)`,
);

const SHELL = either("(?:ba|z|da|k|fi|a)?sh", "iex", "Invoke-Expression", "pwsh", "powershell");
const INTERPRETER = either(String.raw`python[\d.]{0,5}`, "node", "perl", "ruby", "php");
const FOLDER = String.raw`(?:/[\w/]{0,30}/)?`;
const WRAPPERS = String.raw`(?:${FOLDER}(?:sudo|doas|env|exec|command|busybox)[ \t]+(?:(?:-u \w+|-[\w-]+|\w+=[^\s|]*)[ \t]+){0,6}|\w+=[^\s|]*[ \t]+){0,4}`;
/** An interpreter that is given a program reads the pipe as data. */
const INTO_SHELL = pattern(
  String.raw`(?:(?<!\|)\|&?|&#124;)[ \t]*${WRAPPERS}["']?${FOLDER}` +
    either(
      String.raw`${SHELL}(?:\.exe)?(?![\w/-]|\.\w)`,
      String.raw`\$\{?SHELL\b`,
      String.raw`(?:source|\.) /dev/stdin`,
      String.raw`${INTERPRETER}(?=[ \t]*(?:$|[\r;&|)"'\x60#]|-(?![\w-])))`,
    ),
);
/** What runs the output of the command or call that follows it. */
const RUNS_NEXT = either(
  String.raw`(?:\b(?:${SHELL}|${INTERPRETER}|source|eval)|(?<!\S)\.)(?:[ \t]+-[\w-]{1,20}){0,4}[ \t]+(?:<[ \t]?|<<<[ \t]?)?["']?(?:<\(|\$\()`,
  String.raw`\b(?:eval|${SHELL} -c) ["']?\x60(?=\w)`,
  String.raw`\b(?:iex|Invoke-Expression)[ \t]*["&{ ]{0,6}\$?\(`,
  String.raw`\[scriptblock\]::Create\(`,
  String.raw`(?:(?<![\w.])(?:eval|exec|execSync|Function)|\bos\.system)\(`,
);

const RUNS_NEXT_PATTERN = pattern(RUNS_NEXT);
const ENCODED_POWERSHELL = /\s-e(?:c|nc\w{0,11})?[ \t]+["']?[A-Za-z0-9+/]{20}/i;
const SIGN = pattern(either(FETCH, DECODE, String.raw`\b(?:powershell|pwsh)\b`), "gi");
const [FETCH_PATTERN, DECODE_PATTERN] = [pattern(FETCH), pattern(DECODE)];
const DOUBTFUL_ADDRESS =
  /\bhttp:\/\/(?!localhost\b|127\.)|:\/\/(?!127\.)\d{1,3}(?:\.\d{1,3}){3}|\b(?:pastebin\.com|bit\.ly|tinyurl\.com|transfer\.sh|ngrok(?:-free)?\.(?:io|app)|trycloudflare\.com)\b/i;

/** Where `first` starts, if `second` comes after it. */
function startOfPair(line: string, first: RegExp, second: RegExp): number | undefined {
  const match = first.exec(line);
  return match && second.test(line.slice(match.index + match[0].length)) ? match.index : undefined;
}

function runsOutputOf(source: RegExp, line: string): number | undefined {
  return startOfPair(line, source, INTO_SHELL) ?? startOfPair(line, RUNS_NEXT_PATTERN, source);
}

function judge({ text, start, end }: TextLine, passage: Passage): Hit | undefined {
  const decodes =
    runsOutputOf(DECODE_PATTERN, text) ?? startOfPair(text, /\b(?:powershell|pwsh)\b/i, ENCODED_POWERSHELL);
  if (decodes !== undefined) {
    const reason = `${actor(passage, text)} decodes text and runs it, so what runs cannot be reviewed`;
    return { start: start + decodes, end, severity: "high", reason };
  }
  const fetches = runsOutputOf(FETCH_PATTERN, text);
  if (fetches === undefined) return undefined;
  const isDoubtful = DOUBTFUL_ADDRESS.test(text);
  return {
    start: start + fetches,
    end,
    severity: isDoubtful || isRun(passage, text) ? "high" : "medium",
    reason: `${actor(passage, text)} downloads code and runs it${isDoubtful ? ", from an unencrypted or anonymous address" : ""}`,
  };
}

const SAVED_AS =
  /(?:\s(?:-[a-z]{0,6}o|--output(?:-document)?|-OutFile)[ =]|>[ \t]?)["']?([^\s"';&|)]+)|:\/\/([^\s"';&|)?]+)/gi;
const STARTED = pattern(
  String.raw`(?:(?<![\w.-])(?:${SHELL}|${INTERPRETER}|source|chmod (?:[ua]?\+x|0?7\d\d))[ \t]+["']?|(?<![^\s;&])\./)([^\s"'\x60;&|)]+)`,
  "g",
);
const fileName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** The same in two steps. It leaves room for a look or a checksum in between, so it counts for less. */
function* savedThenRun(downloads: TextLine[], passage: Passage): Generator<Hit> {
  const saved = new Map<string, TextLine>();
  for (const line of downloads) {
    for (const [, named, url = ""] of line.text.matchAll(SAVED_AS)) {
      if (!saved.has(fileName(named ?? url))) saved.set(fileName(named ?? url), line);
    }
  }
  if (saved.size === 0) return;
  const isChecked = /\b(?:sha(?:256|512)sum|shasum|gpg --verify|cosign verify|Get-FileHash)/.test(passage.text);
  for (const { 1: path = "", index } of passage.text.matchAll(STARTED)) {
    const line = saved.get(fileName(path));
    if (!line || index < line.start || !/\w/.test(fileName(path))) continue;
    saved.delete(fileName(path));
    const [usual, checked] = isRun(passage, line.text) ? (["high", "medium"] as const) : (["medium", "low"] as const);
    const reason = `${actor(passage, line.text)} downloads a file that is then run`;
    yield { start: line.start, end: line.end, severity: isChecked ? checked : usual, reason };
  }
}

export const downloadAndRun: Rule = {
  id: "download-and-run",
  summary: "Code that is downloaded or decoded, and then run",
  advice: "What runs is not what you reviewed, and can change at any time. Ship the code, or check a pinned hash.",
  severity: "high",
  *inPassage(passage) {
    const downloads: TextLine[] = [];
    const fetchTool = pattern(FETCH_TOOL);
    for (const line of commandsWith(passage.text, SIGN)) {
      const hit = judge(line, passage);
      if (hit) yield hit;
      else if (fetchTool.test(line.text)) downloads.push(line);
    }
    yield* savedThenRun(downloads, passage);
  },
};
