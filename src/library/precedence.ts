import { type Diagnostic, warning } from "../base/diagnostics.js";
import { compareText, shellWord } from "../base/text.js";
import type { LibrarySkill } from "./library-skill.js";
import type { ScannedSkill } from "./scan.js";

export interface Ranking {
  /** Every skill, in order of precedence. */
  all: LibrarySkill[];
  /** The winner of each id, sorted by id. */
  skills: LibrarySkill[];
  diagnostics: Diagnostic[];
}

/** One scope can hold an id twice; the second is told apart by where it lies. */
function qualify({ id, source, entry }: ScannedSkill, taken: Set<string>): string {
  const plain = `@${source.scope}/${id}`;
  const place = entry.relativePath.replace(/\/?[^/]*$/, "");
  const placed = [`@${source.scope}`, source.label, place, id].filter(Boolean).join("/");
  const exact = [`@${source.scope}`, source.label, entry.relativePath, id].filter(Boolean).join("/");
  const qualifiedId = [plain, placed].find((candidate) => !taken.has(candidate)) ?? exact;
  taken.add(qualifiedId);
  return qualifiedId;
}

export function shadowWarning(winner: LibrarySkill, loser: LibrarySkill): Diagnostic {
  const untrusted = loser.trusted ? "" : " (untrusted)";
  const message = `${winner.qualifiedId} at ${winner.entry.path} wins over ${loser.qualifiedId}${untrusted} at ${loser.entry.path}`;
  return warning("SKILL_SHADOWED", message, {
    hint: `Rename one of them, or load the other as ${shellWord(loser.qualifiedId)}.`,
  });
}

/** Gives each id to the first candidate that has it. One file reached by two paths is one skill. */
export function rank(candidates: { skill: ScannedSkill; trusted: boolean }[]): Ranking {
  const files = new Set<string>();
  const qualifiedIds = new Set<string>();
  const winners = new Map<string, LibrarySkill>();
  const ranking: Ranking = { all: [], skills: [], diagnostics: [] };

  for (const { skill: scanned, trusted } of candidates) {
    // Two packages at one commit share their files in the store, yet each is a package of its own.
    const file = `${scanned.source.package?.name ?? ""}\0${scanned.entry.file}`;
    if (files.has(file)) continue;
    files.add(file);
    const skill = { ...scanned, trusted, qualifiedId: qualify(scanned, qualifiedIds) };
    ranking.all.push(skill);
    const winner = winners.get(skill.id);
    if (winner) ranking.diagnostics.push(shadowWarning(winner, skill));
    else winners.set(skill.id, skill);
  }
  ranking.skills = [...winners.values()].sort((a, b) => compareText(a.id, b.id));
  return ranking;
}
