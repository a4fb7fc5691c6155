import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { oneLine } from "../base/text.js";
import type { ConfirmTrust, TrustRequest } from "../library/trust-request.js";
import type { Invocation } from "./command.js";
import { paragraph } from "./paragraph.js";
import { table } from "./table.js";
import type { Line } from "./terminal.js";

export const isYes = (answer: string): boolean => /^y(es)?$/i.test(answer);

/**
 * Shows what is at stake, then takes the answer from `--yes` or the terminal. With neither, the answer is no.
 * One answer may ask for `more`, after which the question comes again.
 */
export async function confirm(
  { flags, terminal }: Invocation,
  shown: Line[],
  warnings: Diagnostic[],
  question: string,
  more?: { answer: RegExp; lines(): Line[] },
): Promise<boolean> {
  const asks = !flags.yes && terminal.interactive;
  // Nobody should be asked about something that went down a pipe.
  const show = asks && (flags.json || terminal.isPiped) ? terminal.tell : terminal.print;
  if (asks || !flags.json) show(shown);
  if (asks || !flags.json) terminal.report(warnings);
  if (!asks) return flags.yes === true;
  while (true) {
    const answer = await terminal.answerTo(`${question} [y/N]`);
    if (!more?.answer.test(answer)) return isYes(answer);
    show(more.lines());
  }
}

export function notConfirmed({ terminal }: Invocation, message: string): Diagnostic {
  const hint = terminal.interactive ? undefined : "There is no terminal to ask on. Pass --yes to accept.";
  return errorDiagnostic("NOT_CONFIRMED", message, { hint });
}

function describeMove({ name, summary, previous }: TrustRequest): Line[] {
  if (!previous || previous === summary) return [];
  const version = (label: string, text: string): Line => paragraph(oneLine(text), { lead: `  ${label}: ` });
  return [
    `The package ${oneLine(name)} has changed since you accepted it:`,
    version("was", previous),
    version("now", summary),
    "",
  ];
}

export function tableOfRequests(requests: TrustRequest[]): Line[] {
  const rows = requests.map(({ kind, name, summary, accepted, changed }) => [
    accepted ? "accepted" : changed ? "changed" : "new",
    kind,
    name,
    summary,
  ]);
  return rows.length === 0 ? [] : [...table(["STATE", "KIND", "NAME", "WHAT"], rows), ""];
}

export function describeRequests(repository: string, requests: TrustRequest[]): Line[] {
  if (requests.length === 0) return [`${repository} has no skills, packages or catalog of its own here.`];
  const effect = requests.every(({ kind }) => kind === "check" || kind === "render")
    ? "these commands run, and with them the repository's code"
    : "these instructions reach your agents, its packages be fetched, and its hooks, servers and checks run";
  return [
    `${repository} asks you to trust:`,
    "",
    ...tableOfRequests(requests),
    ...requests.flatMap(describeMove),
    paragraph(`Trusting it lets ${effect}.`),
  ];
}

/** For commands that merely need trust: only a person at a terminal grants it there, never `--yes`. */
export function trustPrompt(invocation: Invocation): ConfirmTrust | undefined {
  if (!invocation.terminal.interactive) return undefined;
  const withoutYes = { ...invocation, flags: { ...invocation.flags, yes: false } };
  return (repository, requests) =>
    confirm(withoutYes, describeRequests(repository, requests), [], "Trust this repository?");
}
