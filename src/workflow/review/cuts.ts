// Telling the reviewer and the user what a package lacks.
import { type Diagnostic, warning } from "../../base/diagnostics.js";
import { byteSize, count, nameSome, printableLine } from "../../base/text.js";
import type { ReviewCut } from "./types.js";

const LIST_BYTES = 32 * 1024;

function describeCut({ part, name, kind, shownBytes, totalBytes }: ReviewCut): string {
  const what = printableLine(`${part}${name ? `: ${name}` : ""}`);
  if (kind === "binary") return `${what} (binary, or too large to compare)`;
  const amount = shownBytes > 0 ? `only the first ${byteSize(shownBytes)} of` : "left out,";
  return `${what} (${kind ? `${kind.replace("-", " ")}, ` : ""}${amount} ${byteSize(totalBytes)})`;
}

/** The changed source files that the reviewer has to read itself. */
export function sourcesIn(cut: ReviewCut[]): ReviewCut[] {
  return cut.filter(({ part, kind }) => part === "diff" && !kind);
}

function withRoomInList(cut: ReviewCut[]): ReviewCut[] {
  // Sources first, so that they are still named when a vendored folder fills the list.
  const ordered = cut.toSorted((a, b) => Number(Boolean(a.kind)) - Number(Boolean(b.kind)));
  let left = LIST_BYTES;
  return ordered.filter((one) => {
    left -= Buffer.byteLength(describeCut(one)) + 1;
    return left >= 0;
  });
}

export function listOfCuts(cut: ReviewCut[]): string {
  const lines = withRoomInList(cut).map(describeCut);
  const rest = cut.length - lines.length;
  return [...lines, ...(rest > 0 ? [`and ${rest} more`] : [])].join("\n") || "Nothing.";
}

/** Whether the list of cuts names each source file that was cut. A reviewer may have no git to find the others with. */
export function namesEverySource(cut: ReviewCut[]): boolean {
  return sourcesIn(withRoomInList(cut)).length === sourcesIn(cut).length;
}

export function cutWarning(cut: ReviewCut[]): Diagnostic[] {
  if (cut.length === 0) return [];
  const message = `The review package has ${count(cut.length, "cut")}: ${nameSome(cut.map(describeCut), 3)}`;
  const told = namesEverySource(cut)
    ? "The reviewer is told, and can read the files."
    : "It cannot even name them all.";
  const hint = `${told} \`kitbag workflow review package --json\` lists every cut.`;
  return [warning("REVIEW_PACKAGE_CUT", message, { hint })];
}
