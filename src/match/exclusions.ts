// Authors say what a skill is not for in the very words of the tasks that it should not get.

const SENTENCE_END = /(?<=[.!?]['"”’)*]{0,2}\s)(?<!\b(?:e\.g|i\.e|vs|incl)\.\s)|(?<=。)/;

const VERB = "(?:use|trigger|invoke|activate|load|apply)";
const THIS_SKILL = "(?: it| this(?: skill)?| the skill)";
const REFUSAL = [
  `(?:do not|don['’]t|never|not to|(?:should|must) not be|not to be) ${VERB}d?${THIS_SKILL}?(?: (?:for|when|if|on|to)\\b|:)`,
  `(?:do not|don['’]t|never) ${VERB} this skill`,
  "not (?:(?:intended|meant|suitable|designed|used) )?for\\b",
  "does(?: not|n['’]t) (?:handle|cover|apply to)\\b",
  "(?:not|skip(?: it| this(?: skill)?)?|avoid using(?: it| this(?: skill)?)?) (?:when|for)\\b",
  "out of scope:",
].join("|");
/** What follows it in the sentence is excluded. */
const REFUSES_REST = new RegExp(`\\b(?:${REFUSAL})|不适用于|不适合|不用于|不要用于|请勿用于`, "i");

const OTHER_SKILL = "(?!this |it\\b)(?:the )?[`*]*[a-z0-9-]+[`*]*";
/** The whole clause is excluded: it sends the reader elsewhere or, in Korean and Japanese, ends with its refusal. */
const REFUSES_CLAUSE = new RegExp(
  [
    `^\\W*(?:for|if|to) .{1,300}[,—] ?(?:see |(?:use|prefer) ${OTHER_SKILL}(?: skill|\\W*$))`,
    "\\buse (?!this|it\\b|when|for).{1,80} instead\\b(?! of)",
    "(?:사용하|쓰)지 (?:않|마|말)",
    "には(?:使用しない|使わない|使用しません)",
  ].join("|"),
  "i",
);

/** A quick test, which spares most lines of a body the others. */
const MAY_REFUSE = /not |n['’]t |never |skip |avoid |scope:|see |prefer |, use |instead|[不勿지に]/i;

const EXCLUDING_TITLE =
  /\bnot to use|\b(?:do not|don['’]t) (?:use|trigger)(?: this skill| it)?(?: for| when| if)?\W*$|\bnot for\b|out of scope|related skills|see also/i;

function keptPart(sentence: string): string {
  const refusal = sentence.search(REFUSES_REST);
  const clauses = (refusal === -1 ? sentence : sentence.slice(0, refusal)).split(";");
  return clauses.filter((clause) => !REFUSES_CLAUSE.test(clause)).join(";");
}

/** Drops "Not for X", "Do not use when X", "For X, see other-skill" and the like from a paragraph. */
export function withoutExclusions(paragraph: string): string {
  return MAY_REFUSE.test(paragraph) ? paragraph.split(SENTENCE_END).map(keptPart).join(" ") : paragraph;
}

/** Whether what stands under this heading or lead-in is about other skills' work. */
export function isExcludingTitle(title: string): boolean {
  return EXCLUDING_TITLE.test(title);
}
