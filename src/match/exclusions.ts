// Authors say what a skill is not for in the very words of the tasks that it should not get.

const SENTENCE_END = /(?<=[.!?]['"”’)*]{0,2}\s)(?<!\b(?:e\.g|i\.e|vs|incl)\.\s)(?<!\betc\.\s(?=[a-z]))|(?<=。)/;

const VERB = "(?:use|trigger|invoke|activate|load|apply)";
const THIS_SKILL = "(?: it| this(?: skill)?| the skill)";
const FIT = "(?:intended|meant|suitable|suited|designed|used|appropriate|applicable|a (?:tool|skill))";
/** Each is followed by what it refuses. */
const REFUSALS = [
  `(?:do not|don['’]t|never|not to|(?:should|must) not(?: be)?|not to be) ${VERB}(?:e?d)?${THIS_SKILL}?(?: (?:for|when|if|on|to|with)\\b|:)`,
  `(?:do not|don['’]t|never) ${VERB} this skill`,
  `(?:not|isn['’]t|never) (?:${FIT} )?for\\b|not applicable to\\b|unsuitable for\\b`,
  "does(?: not|n['’]t) (?:handle|cover|apply to)\\b",
  `(?:not|skip${THIS_SKILL}?|avoid(?: using)?${THIS_SKILL}?) (?:when|for)\\b`,
  "(?:out of scope|skip):",
].map((refusal) => `\\b(?:${refusal})`);
/** In a body, these mostly tell how to do the skill's own work. In a description, they speak of the skill. */
const DESCRIBED_REFUSALS = [
  "^\\W*(?:not|never(?! use)|exclude)\\b(?! only| just|-)",
  "(?:[,(—]|\\bbut) ?not\\b(?! only| just)",
  "^\\W*(?:excludes|excluding|except)\\b|\\b(?:excluding|except)\\b",
  "(?:^\\W*|\\b(?:it|this|skill|but|and) )(?:does not|doesn['’]t|cannot|can['’]t|will not|won['’]t) (?:do|support|handle|help with|work (?:with|on|for))\\b",
  "^\\W*(?:does not|doesn['’]t)\\b",
];
const UNSPACED_REFUSALS = ["不适用于|不適用於|不适合|不用于|不要用于|请勿用于|不支持|不处理"];

/** Not "this skill", "it" or "when", which follow "use" where a skill speaks of itself. */
const NOT_ITSELF = "(?!(?:this|it|when|whenever|for|only|also|proactively)\\b)";
const ANY_ID = `${NOT_ITSELF}(?:the )?[\`*]*[a-z0-9-]+[\`*]*`;
/** Spelled so that it can hardly be a word. */
const MARKED_ID = `${NOT_ITSELF}(?:the )?(?:[\`*/]*[a-z0-9]+(?:-[a-z0-9]+)+[\`*]*|[\`*]*[a-z0-9]+[\`*]* skill)`;
/** Each spans a whole clause, or stands in one, that sends the reader elsewhere or ends with its refusal. */
const REFERRALS = [
  `^\\W*(?:for|if|to) .{1,300}[,—] ?(?:see |(?:use|prefer) ${ANY_ID}(?: skill|\\W*$))`,
  "\\buse (?!this|it\\b|when|for).{1,80} instead\\b(?! of)",
  "(?:사용하|쓰|지원하|다루)지 (?:않|마|말)",
  "には(?:使用しない|使わない|使用しません|使いません)|は対象外",
];
const DESCRIBED_REFERRALS = [
  `^\\W*(?:for|if|to|when) .{1,300}\\b(?:use|see|prefer) (?:${MARKED_ID}|${ANY_ID}\\W*$)`,
  `^\\W*(?:instead,? )?(?:use|see|prefer) ${MARKED_ID}(?: skill)? (?:for|when|if)\\b`,
  `(?:\\b(?:handled by|covered by|belongs? (?:to|in))|->|→) ${MARKED_ID}(?: skill)?\\W*$`,
  "\\b(?:is|are) (?:out of scope|not (?:supported|covered|handled))\\W*$",
];

interface Wordings {
  refusal: RegExp;
  referral: RegExp;
}

const anyOf = (...patterns: string[][]): RegExp => new RegExp(patterns.flat().join("|"), "i");
const OF_BODY: Wordings = { refusal: anyOf(REFUSALS, UNSPACED_REFUSALS), referral: anyOf(REFERRALS) };
const OF_DESCRIPTION: Wordings = {
  refusal: anyOf(REFUSALS, UNSPACED_REFUSALS, DESCRIBED_REFUSALS),
  referral: anyOf(REFERRALS, DESCRIBED_REFERRALS),
};

/** A quick test, which spares most lines of a body the others. */
const MAY_REFUSE = /not |n['’]t |never |skip|avoid |unsuitable |scope:|see |prefer |, use |instead|[不勿지に外]/i;

const EXCLUDING_TITLE =
  /\bnot to use|\b(?:do not|don['’]t) (?:use|trigger)(?: this skill| it)?(?: for| when| if)?\W*$|\bnot for\b|out of scope|related skills|see also/i;

/** Parts the things that a refusal lists from each other, and from its own words and the skill that it refers to. */
const BETWEEN_SUBJECTS = new RegExp(
  `\\b(?:use|see|prefer|by|to) ${MARKED_ID}|\\b(?:use|see|prefer) ${ANY_ID}|[,;:()、，或]|\\b(?:or|and|instead|skill|out of scope|not \\w+)\\b|(?:에는|には|は対象外).*`,
  "i",
);

export interface Sorted {
  kept: string;
  /** Each thing that the skill is not for. */
  excluded: string[];
}

function sortSentence(sentence: string, { refusal, referral }: Wordings): Sorted {
  const found = refusal.exec(sentence);
  const rest = found ? sentence.slice(found.index + found[0].length) : "";
  // A refusal in brackets ends with them.
  const start = found?.index ?? 0;
  const isAside = sentence.lastIndexOf("(", start) > sentence.lastIndexOf(")", start) && rest.includes(")");
  const refused = isAside ? rest.slice(0, rest.indexOf(")")) : rest;
  const clauses = (sentence.slice(0, found?.index) + rest.slice(refused.length)).split(";");
  const referrals = new Set(clauses.filter((clause) => referral.test(clause)));
  return { kept: clauses.filter((clause) => !referrals.has(clause)).join(";"), excluded: [refused, ...referrals] };
}

/** Sorts what a one-line description says that its skill is for from what it says that it is not for. */
export function sortDescription(description: string): Sorted {
  const sentences = description.split(SENTENCE_END).map((sentence) => sortSentence(sentence, OF_DESCRIPTION));
  return {
    kept: sentences.map(({ kept }) => kept).join(" "),
    excluded: sentences.flatMap(({ excluded }) => excluded.flatMap((text) => text.split(BETWEEN_SUBJECTS))),
  };
}

/** Drops "Not for X", "Do not use when X", "For X, see other-skill" and the like from a line of a body. */
export function withoutExclusions(line: string): string {
  if (!MAY_REFUSE.test(line)) return line;
  return line
    .split(SENTENCE_END)
    .map((sentence) => sortSentence(sentence, OF_BODY).kept)
    .join(" ");
}

/** Whether what stands under this heading or lead-in is about other skills' work. */
export function isExcludingTitle(title: string): boolean {
  return EXCLUDING_TITLE.test(title);
}
