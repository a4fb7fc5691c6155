import { type Diagnostic, warning } from "../base/diagnostics.js";
import { compareText, shellWord } from "../base/text.js";
import type { LibrarySkill } from "./library-skill.js";
import type { ScannedSkill } from "./scan.js";

export interface Ranking {
  /** Every skill, in order of precedence. */
  all: LibrarySkill[];
  /** The winner of each id, sorted by id. */
  skills: LibrarySkill[];
  /** By qualified id, and the winners by id too. */
  byName: Map<string, LibrarySkill>;
  diagnostics: Diagnostic[];
}

export interface Candidate {
  skill: ScannedSkill;
  trusted: boolean;
}

/** One scope can hold an id twice; the second is told apart by where it lies. */
function qualify({ id, source, entry }: ScannedSkill, taken: Map<string, unknown>): string {
  const plain = `@${source.scope}/${id}`;
  const place = entry.relativePath.replace(/\/?[^/]*$/, "");
  const placed = [`@${source.scope}`, source.label, place, id].filter(Boolean).join("/");
  const exact = [`@${source.scope}`, source.label, entry.relativePath, id].filter(Boolean).join("/");
  return [plain, placed].find((candidate) => !taken.has(candidate)) ?? exact;
}

export function shadowWarning(winner: LibrarySkill, loser: LibrarySkill): Diagnostic {
  const untrusted = loser.trusted ? "" : " (untrusted)";
  const message = `${winner.qualifiedId} at ${winner.entry.path} wins over ${loser.qualifiedId}${untrusted} at ${loser.entry.path}`;
  if (winner.hash === loser.hash) return warning("SKILL_REPEATED", `${message}, which has the same content`);
  return warning("SKILL_SHADOWED", message, {
    hint: `Rename one of them, or load the other as ${shellWord(loser.qualifiedId)}.`,
  });
}

/**
 * Gives each id to the first candidate that has it. One file reached twice, in one scope or under one id, is one
 * skill.
 */
export function rank(candidates: Candidate[]): Ranking {
  const seen = new Set<string>();
  const byName = new Map<string, LibrarySkill>();
  const ranking: Ranking = { all: [], skills: [], byName, diagnostics: [] };

  for (const { skill: scanned, trusted } of candidates) {
    const { id, source, entry } = scanned;
    // Two packages at one commit share their files in the store, yet each is a package of its own.
    const sightings = [`@${source.scope}`, ...(source.package ? [] : [id])].map((name) => `${name}\0${entry.file}`);
    if (sightings.some((sighting) => seen.has(sighting))) continue;
    for (const sighting of sightings) seen.add(sighting);
    const skill = { ...scanned, trusted, qualifiedId: qualify(scanned, byName) };
    byName.set(skill.qualifiedId, skill);
    ranking.all.push(skill);
    const winner = byName.get(skill.id);
    if (winner) ranking.diagnostics.push(shadowWarning(winner, skill));
    else {
      byName.set(skill.id, skill);
      ranking.skills.push(skill);
    }
  }
  ranking.skills.sort((a, b) => compareText(a.id, b.id));
  return ranking;
}
