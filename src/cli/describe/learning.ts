import { dirname } from "node:path";
import { shellWord, shorten } from "../../base/text.js";
import type { HoldReason, LearnProposal, LearnScope } from "../../learn/types.js";
import type { Line } from "../terminal.js";
import { describeFindings } from "./findings.js";
import { describeNext } from "./next.js";

const LONGEST_QUOTATION = 200;

const HELD: Record<HoldReason, string> = {
  unmarked: "has no generated mark, so it is yours to edit",
  package: "belongs to a package",
  builtin: "is built in",
  untrusted: "is not trusted, so it was neither merged nor written",
  elsewhere: "lies outside the folder that this run writes to",
  "too-long": "is too long for a model to merge",
};

const bold = (text: string): Line => [{ colour: "bold", text }];

export function draftCommand({ draft }: LearnProposal, scope: LearnScope, as?: string): string {
  return `kitbag learn ${scope === "global" ? "global " : ""}--draft ${draft}${as ? ` --as ${as}` : ""}`;
}

export function whyHeld({ duplicate }: LearnProposal): string {
  return duplicate?.held ? `${duplicate.qualifiedId} ${HELD[duplicate.held]}` : "";
}

/** All that would be saved, and for an edit the diff too. */
export function describeProposal({ id, source, evidence, files, duplicate, patch, findings }: LearnProposal): Line[] {
  const from = `from ${source.host} session ${source.session}`;
  const subject = patch === undefined ? `A new skill, ${id},` : `An edit of ${duplicate?.qualifiedId},`;
  const whole = patch !== undefined && duplicate?.held ? [] : files;
  return [
    bold(`${subject} ${from}`),
    ...(evidence.length > 0 ? ["It repeated at:"] : []),
    ...evidence.map((quotation) => `  > ${shorten(quotation, LONGEST_QUOTATION)}`),
    ...whole.flatMap(({ path, text }) => ["", bold(path), text.replaceAll("\r\n", "\n").trimEnd()]),
    ...(patch ? ["", bold(`Changes to ${duplicate?.path}`), patch.replaceAll("\r\n", "\n").trimEnd()] : []),
    ...describeFindings(findings),
  ];
}

/** The ways to use an edit that `learn` may not write. */
export function describeHeld(proposal: LearnProposal, scope: LearnScope): Line[] {
  const { duplicate, patch, files } = proposal;
  const command = draftCommand(proposal, scope);
  const apply = `${command} --patch | patch --binary -d`;
  const id = shellWord(duplicate?.qualifiedId ?? "");
  const inPlace = patch && `To apply it yourself: ${apply} ${shellWord(dirname(files[0]?.path ?? ""))}`;
  const ways: Record<HoldReason, string | undefined> = {
    unmarked: inPlace,
    elsewhere: inPlace,
    builtin: `To apply it to a copy of your own: kitbag eject ${id}, then ${apply} <the copy's folder>`,
    package: `To get it as a patch for the package's authors: ${command} --patch`,
    untrusted: "To have it merged: kitbag trust, then kitbag learn",
    "too-long": undefined,
  };
  const way = duplicate?.held && ways[duplicate.held];
  return [
    `${whyHeld(proposal)}.`,
    ...(way ? [way] : []),
    `To save what was learned as a skill of its own: ${command} --as <id>`,
  ];
}

export function describeUnchanged(proposal: LearnProposal, scope: LearnScope): Line[] {
  const { duplicate } = proposal;
  const copy = `To save a copy here all the same: ${draftCommand(proposal, scope)} --as <id>`;
  return [
    `${duplicate?.qualifiedId} covers this already, so nothing was written.`,
    ...(duplicate?.held === "elsewhere" ? [copy] : []),
  ];
}

export function describeSaved({ files }: LearnProposal, scope: LearnScope): Line[] {
  return [
    "",
    ...files.map(({ path }) => `Wrote ${path}`),
    "To adopt it, delete its x-kitbag-generated line: `learn` then never overwrites it.",
    ...describeNext(
      `kitbag prepare${scope === "global" ? " --global" : ""}`,
      "It delivers the skill. `kitbag undo` takes the skill back.",
    ),
  ];
}
