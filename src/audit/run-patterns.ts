// The parts of a command that fetches or decodes code and runs it, as sources for regular expressions.

export const either = (...parts: string[]): string => `(?:${parts.join("|")})`;

export const FETCH_TOOL = String.raw`\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)(?:\.exe)?["']?[ \t]+(?=[^\s|])|\bDownloadString\b`;
export const FETCH_CALL = String.raw`\b(?:urlopen|(?:requests|httpx)\.get|fetch)\(`;

export const DECODE_TOOL = either(
  String.raw`\bbase(?:64|32)[ \t]+(?:-\w{1,3} ){0,2}(?:-[a-z]?d[a-z]?|--decode)\b`,
  String.raw`\bxxd[ \t]+(?:-p )?-p?r`,
  String.raw`\bopenssl (?:enc|base64)\b`,
  String.raw`\b(?:FromBase64String|b64decode)\(`,
);
export const DECODE_CALL = String.raw`\b(?:base64_decode|fromhex|atob)\(|\bBuffer\.from\([^,()]{1,4000}, ?["'](?:base64|hex)`;

export const SHELL = either("(?:ba|z|da|k|fi|a)?sh", "iex", "Invoke-Expression", "pwsh", "powershell");
export const INTERPRETER = either(String.raw`python[\d.]{0,5}`, "node", "perl", "ruby", "php");

const FOLDER = String.raw`(?:/[\w/]{0,30}/)?`;
const ASSIGNMENT = String.raw`\w+=[^\s|&]*`;
const WRAPPER = String.raw`${FOLDER}(?:sudo|doas|env|exec|command|busybox|xargs)(?:[ \t]+(?:-u \w+|-[\w-]+)){0,6}`;

/** An interpreter that is given a program reads the pipe as data. */
export const INTO_SHELL =
  String.raw`(?:(?<!\|)\|&?|&#124;)[ \t]*(?:${either(WRAPPER, ASSIGNMENT)}[ \t]+){0,8}["']?${FOLDER}` +
  either(
    String.raw`${SHELL}(?:\.exe)?(?![\w/-]|\.\w)`,
    String.raw`\$\{?SHELL\b`,
    String.raw`(?:source|\.) /dev/stdin`,
    String.raw`${INTERPRETER}(?=[ \t]*(?:$|[\r;&|)"'\x60#]|-(?![\w-])))`,
  );

/** What runs the output of the command that follows it. */
export const RUNS_NEXT = either(
  String.raw`(?:\b(?:${SHELL}|${INTERPRETER}|source|eval)|(?<!\S)\.)(?:[ \t]+-[\w-]{1,20}){0,4}[ \t]+(?:<[ \t]?|<<<[ \t]?)?["']?(?:<\(|\$\()`,
  String.raw`\b(?:eval|${SHELL} -c) ["']?\x60(?=\w)`,
  String.raw`\b(?:iex|Invoke-Expression)[ \t]*["&{ ]{0,6}\$?\(`,
  String.raw`\[scriptblock\]::Create\(`,
);

export const EVALUATING_CALL = String.raw`(?:(?<![\w.])(?:eval|exec|execSync|Function)|\bos\.system)\(`;
