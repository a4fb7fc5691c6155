import { groupBy } from "../../base/records.js";
import { compareText } from "../../base/text.js";
import type { Piece } from "./pieces.js";
import { trailOf } from "./trail.js";

/** Pieces that move together or not at all. */
export interface Cluster {
  ids: string[];
  pieces: Piece[];
}

/**
 * Pieces belong together when they hold one id, since a host would go on listing the one that stayed; and when a link
 * in one leads through another, since it would break.
 */
export function clustersOf(pieces: ReadonlyMap<string, Piece>): Cluster[] {
  const ends = new Set([...pieces.keys()].map((path) => trailOf(path).end));
  const tiesOf = ({ path, skills, links }: Piece): string[] => [
    path,
    ...skills.flatMap(({ id, entry }) => [`id ${id}`, entry.file]),
    ...links.flatMap((link) =>
      link.passed.filter((place) => pieces.has(place) || (link.path === path && ends.has(place))),
    ),
  ];
  const holders = groupBy(
    [...pieces.values()].flatMap((piece) => tiesOf(piece).map((tie) => ({ tie, piece }))),
    ({ tie }) => tie,
  );

  const left = new Set(pieces.values());
  const clusters: Cluster[] = [];
  for (const first of left) {
    const members = new Set([first]);
    for (const member of members) {
      left.delete(member);
      for (const tie of tiesOf(member)) {
        for (const { piece } of holders.get(tie) ?? []) members.add(piece);
        holders.delete(tie);
      }
    }
    const ids = [...members].flatMap(({ skills }) => skills.map(({ id }) => id));
    clusters.push({ ids: [...new Set(ids)].sort(compareText), pieces: [...members] });
  }
  return clusters.sort((a, b) => compareText(a.ids[0] ?? "", b.ids[0] ?? ""));
}
