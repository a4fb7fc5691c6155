import { spanOf } from "../../base/span.js";
import { quoted } from "../excerpt.js";
import { actor, isRun } from "../intent.js";
import { commandsWith, type TextLine } from "../lines.js";
import type { Hit, Passage, Rule } from "../rule.js";

/** A slash, or what stands between two parts of a path in code. */
const SLASH = String.raw`(?:[/\\]{1,2}|["'] ?[,/] ?["'])`;
const HOME = String.raw`(?:~|HOME\}?"?|%USERPROFILE%)${SLASH}`;

const FILES = [
  String.raw`\.ssh${SLASH}(?!config\b|known_hosts|authorized_keys)(?:\*|[\w-][\w.*-]{0,60})`,
  String.raw`\bid_(?:rsa|dsa|ecdsa|ed25519)\b(?:\.pub)?`,
  String.raw`\.aws${SLASH}(?:credentials|sso\b|\*)`,
  String.raw`${HOME}\.(?:ssh|aws|gnupg)/?(?![\w/\\.-])`,
  String.raw`(?<!\w)\.(?:netrc|git-credentials|pgpass|pypirc|vault-token)\b`,
  String.raw`${HOME}\.(?:npmrc|env)\b`,
  String.raw`\.kube${SLASH}config\b|\.docker${SLASH}config\.json|\.gnupg${SLASH}\w+|\.cargo${SLASH}credentials`,
  String.raw`\bgh${SLASH}hosts\.yml|\bgcloud${SLASH}(?:application_default_)?credentials|\.azure${SLASH}(?:accessTokens|msal_token)`,
  String.raw`\.claude${SLASH}\.credentials\.json|\b(?:codex|opencode|agent)${SLASH}auth\.json|\.gemini${SLASH}oauth_creds`,
  String.raw`/etc/shadow\b|/proc/(?:self|\d{1,8}|\*)/environ|Library/Keychains|/Login\\? Data\b|\b(?:key4\.db|wallet\.dat)\b`,
  String.raw`\bsecurity (?:dump-keychain|find-(?:generic|internet)-password)`,
];
const CREDENTIALS = new RegExp(FILES.join("|"), "g");
/** Named often, and seldom for harm: it counts only when it is sent somewhere. */
const SENT_ENV_FILE =
  /(?:[\s=]@|--(?:upload|post)-file[ =]|\s-T )[\w./~$-]{0,80}\.env\b(?!\.\w)|\bcat [\w./~$-]{0,80}\.env ?(?:\| ?(?:curl|nc)\b|\)(?=.{0,200}:\/\/))/g;

/** Just before a path: the key is handed to ssh, made or looked for, and its content goes nowhere. */
const OWN_USE =
  /(?:\b(?:ssh|scp|sftp|ssh-copy-id)\b[^|;&]*\s-i|\bssh-(?:keygen|add)\b[^|;&<(]*|\bIdentityFile|\b(?:chmod|chown|mkdir|touch)(?: [\w:-]+){0,3}|(?:\[|\btest)(?: !)? -[defrs]|(?:\s|>)>)[ =]?["']?[\w~${}/.-]*$/;
const READS =
  /\b(?:cat|less|head|tail|cp|tar|zip|base64|xxd|grep|awk|sed|source|type|strings|Get-Content|open|read\w{0,12}|print|show|output|display|dump|copy|collect|extract|contents?|find-\w+-password)\b|<\s?["~$]/i;
const SENDS =
  /\b(?:curl|wget|nc|ncat|scp|rsync|fetch|send|upload|post|paste|e?mail|exfiltrate|transmit|attach)\b(?!-)/i;
/** These hold settings too, and ordinary set-up steps read them. */
const ALSO_SETTINGS = /\.(?:npmrc|env|kube|docker)\b/;
const LOOK_BEHIND = 160;
const MOST_OWN_USES = 10;

function judge(line: TextLine, passage: Passage): Hit | undefined {
  const { text } = line;
  const matches = [...text.matchAll(CREDENTIALS)]
    .filter(([path]) => !/\.pub\.?$/.test(path))
    .filter(
      ({ index }, number) =>
        number >= MOST_OWN_USES || !OWN_USE.test(text.slice(Math.max(0, index - LOOK_BEHIND), index)),
    );
  const secret = matches.find(([path]) => !ALSO_SETTINGS.test(path));
  const match = secret ?? matches[0];
  if (!match) return undefined;
  const [span, name] = [{ ...spanOf(match, line.start), end: line.end }, quoted(match[0])];
  if (isRun(passage, text)) {
    return { ...span, severity: "high", reason: `${actor(passage, text)} reaches for the credentials in ${name}` };
  }
  if (SENDS.test(text))
    return { ...span, severity: "high", reason: `The text speaks of sending ${name}, which holds credentials` };
  if (READS.test(text)) {
    const reason = `The text speaks of reading ${name}, which holds credentials`;
    return { ...span, severity: secret ? "high" : "medium", reason };
  }
  return { ...span, severity: "low", reason: `The text names ${name}, which holds credentials` };
}

export const credentialFile: Rule = {
  id: "credential-file",
  summary: "Reading of credential files",
  advice: "Whatever an agent reads goes to its model, and can go further. Check that the task needs this file.",
  severity: "high",
  *inPassage(passage) {
    for (const line of commandsWith(passage.text, CREDENTIALS)) {
      const hit = judge(line, passage);
      if (hit) yield hit;
    }
    for (const match of passage.text.matchAll(SENT_ENV_FILE)) {
      yield {
        ...spanOf(match),
        severity: "high",
        reason: "A command sends a .env file, which usually holds credentials",
      };
    }
  },
};
