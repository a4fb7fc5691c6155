// Telling the reviewer and the user what a package lacks.
import { type Diagnostic, warning } from "../../base/diagnostics.js";
import { byteSize, count, nameSome, printableLine } from "../../base/text.js";
import type { ReviewCut } from "./types.js";

const LIST_BYTES = 8 * 1024;

function describeCut({ part, name, kind, shownBytes, totalBytes }: ReviewCut): string {
  const what = printableLine(`${part}${name ? `: ${name}` : ""}`);
  if (kind === "binary") return `${what} (binary, or too large to compare)`;
  const amount = shownBytes > 0 ? `only the first ${byteSize(shownBytes)} of` : "left out,";
  return `${what} (${kind ? `${kind}, ` : ""}${amount} ${byteSize(totalBytes)})`;
}

export function listOfCuts(cut: ReviewCut[]): string {
  // Sources first, so that they are still named when a vendored folder fills the list.
  const lines = cut.toSorted((a, b) => Number(Boolean(a.kind)) - Number(Boolean(b.kind))).map(describeCut);
  let left = LIST_BYTES;
  const shown = lines.filter((line) => {
    left -= Buffer.byteLength(line) + 1;
    return left >= 0;
  });
  const rest = lines.length - shown.length;
  return [...shown, ...(rest > 0 ? [`and ${rest} more`] : [])].join("\n") || "Nothing.";
}

export function cutWarning(cut: ReviewCut[]): Diagnostic[] {
  if (cut.length === 0) return [];
  const message = `The review package has ${count(cut.length, "cut")}: ${nameSome(cut.map(describeCut), 3)}`;
  const hint = "The reviewer is told, and can read the files. `kitbag workflow review package --json` lists every cut.";
  return [warning("REVIEW_PACKAGE_CUT", message, { hint })];
}
