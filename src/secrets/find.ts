// Finds secrets by their shape or by what stands before them. Every repeat that could fail late has a bound.
import { type Span, spanOf } from "../base/span.js";
import { assignedSecrets, type SecretSpan, spanOfGroup } from "./assignments.js";
import { isStandIn, MENTIONS } from "./names.js";
import { findSecrets, looksRandom, PRIVATE_KEY_BLOCK } from "./shapes.js";
import { toldSecrets } from "./told.js";

/** A quoted or bare word of a command. */
const WORD = String.raw`(?:"([^"\n]{1,500})"|'([^'\n]{1,500})'|([^\s"'\x60;|&\\]{1,2000}))`;
/** A flag that follows one of those programs in the same command. */
const flagOf = (programs: string, flag: string): RegExp =>
  new RegExp(String.raw`\b(?:${programs})\b(?:[^\n|;&]|\\\n){0,300}?\s(?:${flag})${WORD}`, "dg");

/** In these lists, the secret is whichever group matched. */
const ANYWHERE = [
  /\bBearer +((?=[\w.~+/=-]{0,40}\d)[\w.~+/=-]{8,})/dg,
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg,
  /\b((?:[sr]k_test|whsec|do[opr]_v1|shp(?:at|ss)|lin_api|sbp|dckr_pat|glsa|sntry[su])_[\w-]{20,}|(?:hv[sb]|ya29)\.[\w.-]{20,}|dapi[\da-f]{32})/dg,
  // A line of a .env file, as a search of many files prints it.
  /\.env(?:\.(?!example|sample|template|dist)[\w-]{1,30}){0,3}:(?:\d+:)?(?:export )?\w{1,100}=["']?([^\n"']+)/dg,
];

const IN_URLS = [
  /:\/\/[^\s/:@"']{0,200}:([^\s/"]{1,300})@/dg,
  /\bhttps?:\/\/([\w.~%-]{16,300})(?::(?:x-oauth-basic)?)?@/dg,
  /[?&](?:sig|signature|x-(?:amz|goog)-signature|key|code)=([\w%+/=.~-]{16,})/dgi,
  /\b(?:postgres(?:ql)?|mysql|redis|amqps?|mongodb(?:\+srv)?):\/\/[\w.-]{0,100}:(?!\d{1,5}\/)([^\s"@]{1,300})@/dg,
  /\/api\/webhooks\/\d{1,30}\/([\w-]{30,})|\/bot\d{5,15}:([\w-]{30,})/dg,
];

const PROGRAMS = /curl|wget|mysql|mariadb|login|mongo|twine|redis-cli|sqlcmd|sudo -S/;
const OF_PROGRAMS = [
  /\b(?:curl|wget)\b(?:[^\n|;&]|\\\n){0,500}?\s(?:-[a-zA-Z]{0,6}[uU]|--(?:proxy-)?user)[ =]?(?:"[^\s:"]{0,100}:([^"\n]+)|'[^\s:']{0,100}:([^'\n]+)|[^\s:"']{0,100}:([^\s"'`]+)|["']?([\w-]{12,200}):)/dg,
  flagOf("mysql(?:dump|admin|import)?|mariadb(?:-dump)?", "-p"),
  flagOf("(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?|twine", "-p ?"),
  flagOf("redis-cli", "-a "),
  flagOf("curl", "-b (?=\\S{1,100}=)"),
  flagOf("sqlcmd", "-P ?"),
  new RegExp(String.raw`\b(?:vault|cargo) login (?=[\w.]{0,40}\d)${WORD}`, "dg"),
  new RegExp(String.raw`\becho (?:-n )?${WORD} ?\|[^\n|;&]{0,200}?sudo -S`, "dg"),
];

/** Each needs a word that `MENTIONS` finds. */
const NAMED = [
  /\bauthorization\\?["']?\]?[ \t]{0,8}[:=,][ \t]{0,8}\\?["']?(?:(?:bearer|basic|token|apikey|bot|negotiate) +([^\s"'`\\]+)|((?:digest|oauth|aws4)[^\n']+)|(?![a-z]+\b)([^\s"'`\\]{8,}))/dgi,
  /\bcookie\\?["']?:[ \t]{0,8}\\?["']?([\w.-]{1,100}=(?:"[^\s";]{1,500}"(?=;)|[^\n"'`\\]){1,20000})/dgi,
  /\b(?:machine|login) \S{1,200}\s{1,20}password (\S+)/dg,
  /\b(?:IDENTIFIED BY|PASSWORD) '([^'\n]{1,200})'/dgi,
  /\b(?:password|passphrase|token|key|secret) is:? ["'`]?((?=[^\s"'`]{0,40}\d)[^\s"'`]{5,}[^\s"'`.,])/dgi,
  /\b(?:password|passphrase|token|secret) is:? ["'`]([^\n"'`]{1,200})["'`]/dgi,
  /\bname: \w{0,60}(?:PASSWORD|SECRET|TOKEN|_KEY)\s{1,40}value: ["']?([^\n"']+)/dg,
  /\bENV \w{0,60}(?:PASSWORD|SECRET|TOKEN|_KEY) +["']?([^\s"']+)/dg,
  new RegExp(
    String.raw`\becho (?:-n )?${WORD} ?\|[^\n|;&]{0,200}?(?:--password-stdin|--with-token|secret (?:set|put))`,
    "dg",
  ),
  /<(?:password|secret|token|apikey)>([^<\n]{1,500})<\//dgi,
  /\b(?:config(?:ure)? set|secrets? set|setx?) \S{0,100}(?:token|password|secret|_key) +(?!-)["']?([^\s"']+)/dgi,
  new RegExp(String.raw`\bsshpass -p ?${WORD}`, "dg"),
  flagOf("gh secret set", "-b |--body[ =]"),
  flagOf("create secret", String.raw`--from-literal[ =][\w.-]{1,100}=`),
  flagOf("keytool|jarsigner", "-(?:store|key)pass "),
  /\bauth ?= ?\w{0,20}\([^\n,]{1,100}, ?["']([^\n"']{1,200})["']/dg,
  /(?:password|secret|token)["'], ?["']?value["']?: ?["']([^\n"']{1,500})["']/dgi,
];

/** A long word of both cases and digits. A hash has one case, and a lockfile's names its algorithm. */
function unnamedKeys(text: string): SecretSpan[] {
  if (!/[a-z][A-Z]/.test(text)) return [];
  return [...text.matchAll(/(?<![\w+/.-])[\w+/-]{32,}(?![\w+/-]|\.\w)/g)].flatMap(({ 0: word, index }) => {
    const caseChanges = word.match(/[a-z](?=[A-Z])/g)?.length ?? 0;
    // With a slash it could be a path, unless it is as mixed as Base64.
    const mayBePath = word.includes("/") && /[_-]|[a-z]{7}/.test(word);
    const isKey = !mayBePath && caseChanges >= 3 && looksRandom(word) && !/^sha\d+-|[a-z]{9}/.test(word);
    return isKey ? [{ start: index, end: index + word.length, onlyHere: true }] : [];
  });
}

/** `matchAll` would copy the pattern for each text, which costs more than searching a short one. */
function groupsIn(text: string, pattern: RegExp): Span[] {
  const spans: Span[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const span = spanOfGroup(match);
    if (span) spans.push(span);
  }
  return spans;
}

/** In no order, and perhaps overlapping. */
export function secretSpans(text: string): SecretSpan[] {
  // The same length, but a token that follows `\n` in a JSON string starts a word.
  const plain = text.replace(/\\[nrt]/g, " \n");
  // Most output has none of the words that a whole list needs.
  const mentions = MENTIONS.test(text);
  const patterns = [
    ANYWHERE,
    /:\/\/|[?&]|\/(?:api|bot)/.test(text) ? IN_URLS : [],
    PROGRAMS.test(text) ? OF_PROGRAMS : [],
    mentions ? NAMED : [],
  ];
  return [
    ...[...text.matchAll(PRIVATE_KEY_BLOCK)].map(spanOf),
    ...findSecrets(plain),
    ...patterns.flat().flatMap((pattern) => groupsIn(plain, pattern)),
    ...(mentions ? [...assignedSecrets(text), ...toldSecrets(plain)] : []),
    ...unnamedKeys(plain),
  ].filter(({ start, end }) => !isStandIn(text.slice(start, end)));
}
