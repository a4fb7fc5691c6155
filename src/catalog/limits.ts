// A catalog is read before anyone has trusted it, and a few lines of one can multiply into millions.
import type { DiagnosticDetails } from "../base/diagnostics.js";
import { overLimit } from "../base/errors.js";
import { count } from "../base/text.js";

const MOST = {
  "wildcard exclusion": 1000,
  "listed id": 1_000_000,
  fault: 50_000,
  "scanned file": 200_000,
};

export function refuseMore(amount: number, noun: keyof typeof MOST, where: () => DiagnosticDetails): void {
  if (amount > MOST[noun]) throw overLimit(`The catalog has more than ${count(MOST[noun], noun)}`, where());
}

const LONGEST_TEXT = 32 * 1024;
const MOST_VARIABLES = 100;

function holdsLongText(value: unknown): boolean {
  if (typeof value === "string") return value.length > LONGEST_TEXT || value.split("${").length - 1 > MOST_VARIABLES;
  return typeof value === "object" && value !== null && Object.values(value).some(holdsLongText);
}

/** For the strings of a hook or a server. Finding their words and variables takes more than linear time. */
export function refuseLongTexts(value: unknown, where: () => DiagnosticDetails): void {
  if (!holdsLongText(value)) return;
  const limits = `${count(LONGEST_TEXT, "character")} or ${count(MOST_VARIABLES, "variable")}`;
  throw overLimit(`A string of a hook or server has more than ${limits}`, { ...where(), hint: "Move it into a file." });
}
