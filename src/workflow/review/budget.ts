import type { ReviewCut } from "./types.js";

export interface Piece extends Pick<ReviewCut, "name" | "kind"> {
  text: string;
}

/** A smaller start of a long piece would tell the reviewer nothing. */
const LEAST_SHARE = 512;
const CUT_MARK = "\n[cut here]";

/** Pieces get room in this order of kinds. Part of a lock file or a bundle is no use, so those come whole or not at all. */
const TIERS: { kinds: Piece["kind"][]; whole?: boolean }[] = [
  { kinds: [undefined, "binary"] },
  { kinds: ["deleted", "disposed"] },
  { kinds: ["lock-file", "generated"], whole: true },
];

/** Ends with a whole line, unless that would cost over half of the room. */
function startOf(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes));
  const lineEnd = text.lastIndexOf("\n", read);
  return text.slice(0, lineEnd > read / 2 ? lineEnd : read);
}

/**
 * Joins the pieces as lines, in their order, within `room` bytes. The smallest go first and the largest share what is
 * left equally, so no one piece can push out the others.
 */
export function fitInto(part: ReviewCut["part"], pieces: Piece[], room: number): { text: string; cut: ReviewCut[] } {
  const sized = pieces.map((piece) => ({ ...piece, bytes: Buffer.byteLength(piece.text), kept: "", shown: "" }));
  let left = room;
  for (const { kinds, whole } of TIERS) {
    const tier = sized.filter(({ kind }) => kinds.includes(kind)).sort((a, b) => a.bytes - b.bytes);
    for (const [index, piece] of tier.entries()) {
      const fairShare = Math.max(Math.floor(left / (tier.length - index)), LEAST_SHARE);
      const share = whole ? left : Math.min(fairShare, left);
      if (piece.bytes < share) piece.shown = piece.kept = piece.text;
      else if (!whole && share >= LEAST_SHARE) {
        piece.kept = startOf(piece.text, share - CUT_MARK.length - 1);
        piece.shown = piece.kept + CUT_MARK;
      }
      if (piece.shown) left -= Buffer.byteLength(piece.shown) + 1;
    }
  }
  const cut = sized.flatMap(({ name, kind, text, kept, bytes }): ReviewCut[] => {
    if (kind === "binary") return [{ part, name, kind, shownBytes: 0, totalBytes: 0 }];
    return kept === text ? [] : [{ part, name, kind, shownBytes: Buffer.byteLength(kept), totalBytes: bytes }];
  });
  return { text: sized.flatMap(({ shown }) => shown || []).join("\n"), cut };
}
