import type { InferredKind, Judged } from "./levels.js";
import { anyOf, type Finder, says, wordsOf } from "./words.js";

const COURTESY =
  /^((please|pls|kindly|hey|hi|ok|now|just|quickly|todo|task|chore|lets|(can|could|would) you|help me|(i|we)( would|d)? (need|want|like|have|should|must)( you)?( to)?|need to|do an?|\d+) )+/;
const TICKET = /^\W*([A-Z][A-Z\d]+-|[Ii]ssue #?)\d+\W*/;

const opening = (phrases: string): Finder => anyOf(phrases, "at the start");

const FIXING = "fix, bug ?fix, hotfix, bug, repair, debug, resolve, correct, patch, troubleshoot, revert, unbreak";
const RESHAPING = `refactor\\w*, rename, extract, simplify, clean ?up, tidy, restructure, reorgani[sz]e, dedupe,
  deduplicate, consolidate, decouple, moderni[sz]e, untangle, rewrite, rearchitect`;
const ADDING = "add, implement, build, create, introduce, feat, feature";
const SUBJECT_VERBS = "(is|isnt|are|arent|does|doesnt|wont|fails|crashes|hangs|throws|shows|broken|no longer)";

/** Many an opening word is a noun too: "Export doesn't work", "Research tab crashes on load". */
const asSubject = opening(
  `\\w+ (?!(when|if|whether|why|how|what|which|the|an?|my|our|this|these) )(\\w+ )?${SUBJECT_VERBS}`,
);

function asOrder(phrases: string): Finder {
  const find = opening(phrases);
  return (words) => (asSubject(words) ? undefined : find(words));
}

/** A task that opens with one of these has said what it is. */
const OPENINGS: [InferredKind, Finder][] = [
  ["bugfix", opening(FIXING)],
  [
    "review",
    asOrder(`(code |security )?(review|audit)(?! (page|form|screen|queue|button|count|log|logging|trail|table)s?\\b),
      look over, go over, critique, proofread, (sanity|double) check, check (my|over), (take a )?look at (my|pr)`),
  ],
  [
    "spike",
    asOrder(`spike(?! in\\b), prototype(?! pollution), explore, research, evaluate, experiment, compare, assess, try out, poc,
      (build|create|make|write) an? (\\w+ )?(prototype|proof of concept|poc), proof of concept`),
  ],
  ["refactor", opening(RESHAPING)],
  ["feature", opening(`${ADDING}, support, allow, let, enable, expose`)],
];

const fault =
  anyOf(`bug, broken, broke, break, crash(es|ed|ing)?, regress(ion|ed), fail(ing)?, failed (to|with), flaky, wrong(ly)?,
  incorrect(ly)?, throw(ing)?, (type|reference|range|key|value) error, exception, panic, segfault, hang(ing)?,
  freezes, stuck, leak(ing)?, deadlock, race condition, off by one, typo, vulnerab\\w+, corrupt\\w*, times out,
  (doesnt|does not|isnt|is not|arent|are not|wont|cant|cannot|no longer|never|stopped) (?!be\\b)\\w+, not working,
  (returns?|gives?|gets?|getting) (an? )?([45]\\d\\d|error|null|undefined|na ?n), twice, (is|are) missing,
  overlap, overflow, cut off, misaligned, disappear, flicker, randomly, intermittent\\w*`);

/** Such a task asks for something, whatever fault it goes on to name: "Send an alert when a job fails". */
const request =
  asOrder(`send, show, display, warn, notify, alert, log, print, report, retry, record, track, store, save,
  cache, write, generate, export, import, set ?up, configure, document, accept, provide, offer, include, limit, run,
  schedule, emit, publish, translate, highlight, sort, filter, validate`);
const wish = anyOf("should, able to, would be, (i|we|id|wed) (would )?(like|want|need), as an? user, so that");

/** These open an order too, but one that may be about a fault: "Make the importer stop crashing". */
const command = opening(`make, update, change, improve, increase, raise, lower, reduce, set, use, give, put, turn, keep,
  remove, delete, drop, hide, check, speed up, optimi[sz]e, extend, integrate, redesign, require, new`);
const finiteVerb = anyOf(`is, are, was, were, has, have, does, did, can, keeps, still, sometimes, occasionally, always,
  (drop|return|show|ignore|print|skip|lose|get|take|give|cause|appear|render|reset|leave|produce)s`);

/** For any other task, the first of these that it holds. */
const CUES: [InferredKind, Finder][] = [
  [
    "spike",
    anyOf(`feasib\\w+, proof of concept, throwaway, trade ?off, pros and cons, time ?box\\w*, and recommend,
      (see|\\w+ (out|into)|investigate|determine|decide) (whether|if), ^(is it|should we|can we|could we|would|which|what)(?! is wrong),
      ^how (hard|much|long|would|could), ^benchmark`),
  ],
  [
    "review",
    anyOf("feedback on, second opinion, ^(check|read) (\\w+ ){1,2}(diff|pr|pull request|branch|commit|patch)"),
  ],
  [
    "refactor",
    anyOf(`refactor\\w*, (no|without) (\\w+ )?(behaviou?r|functional)\\w*, dead code, tech(nical)? debt,
      (break|split) (it|them|this) (up|into), ^pull (\\w+ ){0,4}out`),
  ],
  ["feature", request],
  ["bugfix", fault],
  ["bugfix", opening("stop (\\w+ ){1,4}from, why")],
  ["spike", opening("investigate, look into, find out, figure out")],
  [
    "refactor",
    opening(`move, split, merge, inline, convert, port, replace, migrate, upgrade, bump, unify, break up, switch, swap,
      (remove|delete|drop) (\\w+ )?(unused|dead|deprecated|legacy|old|duplicated?), use (\\w+ ){1,3}instead`),
  ],
];

const CHANGING: [InferredKind, Finder][] = OPENINGS.filter(([kind]) => kind !== "review" && kind !== "spike");

function firstOf(table: [InferredKind, Finder][], words: string): { kind: InferredKind; phrase: string } | undefined {
  for (const [kind, find] of table) {
    const phrase = find(words);
    if (phrase) return { kind, phrase };
  }
  return undefined;
}

export function inferKind(typed: string): Judged<InferredKind> {
  const task = typed.replace(TICKET, "");
  const clauses = task.split(/[:;,\n\]]|[.?!]\s|\s(?:and|then)\s/i).map((text) => wordsOf(text).replace(COURTESY, ""));
  const words = wordsOf(task).replace(COURTESY, "");
  // What comes before a colon or in brackets may be only a label: "billing: fix the total".
  const afterLabel = /^\s*(\[[^\]]*\]|\S+:)\s/.test(task) ? (clauses[1] ?? "") : "";
  const found = firstOf(OPENINGS, words) ?? firstOf(OPENINGS, afterLabel) ?? firstOf(CUES, words);
  // A review or a spike has the fewest gates, so it must not cover a change that the task also asks for.
  const mayChange = !found || found.kind === "review" || found.kind === "spike";
  const change = mayChange && clauses.slice(1).flatMap((clause) => firstOf(CHANGING, clause) ?? [])[0];
  const isThrowaway = found?.kind === "spike" && /prototype|proof of concept|throwaway|spike|poc/.test(found.phrase);
  const chosen = (!isThrowaway && change) || found;
  if (chosen) return { value: chosen.kind, reasons: [says(chosen.phrase)] };
  // "The total is off by a day" names no fault, and asks for nothing.
  if (finiteVerb(words) && !command(words) && !wish(wordsOf(task)))
    return { value: "bugfix", reasons: ["the task reports how something behaves"] };
  return { value: "feature", reasons: ["the task names no fault, restructuring, question or review"] };
}
