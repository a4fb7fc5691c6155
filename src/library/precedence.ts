import { type Diagnostic, warning } from "../base/diagnostics.js";
import { compareText, shellWord } from "../base/text.js";
import { aliasCommand, suggestedAlias } from "./alias-offer.js";
import type { LibrarySkill } from "./library-skill.js";
import type { ScannedSkill } from "./scan.js";
import { PERSONAL_CATALOG } from "./source-labels.js";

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

export function scopedId({ id, source }: Pick<ScannedSkill, "id" | "source">): string {
  return `@${source.scope}/${id}`;
}

/** One scope can hold an id twice; the second is told apart by where it lies. */
function qualify(skill: ScannedSkill, isTaken: (qualifiedId: string) => boolean): string {
  const { id, source, entry } = skill;
  const place = entry.relativePath.replace(/\/?[^/]*$/, "");
  const placed = [`@${source.scope}`, source.label, place, id].filter(Boolean).join("/");
  const exact = [`@${source.scope}`, source.label, entry.relativePath, id].filter(Boolean).join("/");
  return [scopedId(skill), placed].find((candidate) => !isTaken(candidate)) ?? exact;
}

/** A catalog's ids are the same in every tool and on every machine, so no other skill may take one first. */
function reservedIds(candidates: Candidate[]): Map<string, ScannedSkill> {
  const listed = candidates.filter(({ skill }) => skill.source.catalog);
  const order = ({ skill, trusted }: Candidate): number =>
    Number(!trusted) * 2 + Number(skill.source.label === PERSONAL_CATALOG);
  return new Map(listed.sort((a, b) => order(b) - order(a)).map(({ skill }) => [scopedId(skill), skill]));
}

/** A catalog may list a skill from a folder that is read anyway. That is one skill with two qualified ids. */
export function shadowWarnings(winner: LibrarySkill, losers: LibrarySkill[]): Diagnostic[] {
  const isListedToo = (loser: LibrarySkill): boolean =>
    loser.entry.file === winner.entry.file && Boolean(loser.source.catalog ?? winner.source.catalog);
  return losers.filter((loser) => !isListedToo(loser)).map((loser) => shadowWarning(winner, loser));
}

function shadowWarning(winner: LibrarySkill, loser: LibrarySkill): Diagnostic {
  const untrusted = loser.trusted ? "" : " (untrusted)";
  const message = `${winner.qualifiedId} at ${winner.entry.path} wins over ${loser.qualifiedId}${untrusted} at ${loser.entry.path}`;
  if (winner.hash === loser.hash) return warning("SKILL_REPEATED", `${message}, which has the same content`);
  const remedy = loser.source.package
    ? `Give the other an id of its own with \`${aliasCommand(loser, suggestedAlias(loser))}\`, or load it`
    : "Rename one of them, or load the other";
  return warning("SKILL_SHADOWED", message, { hint: `${remedy} as ${shellWord(loser.qualifiedId)}.` });
}

/**
 * Gives each id to the first candidate that has it. One file reached twice, in one scope or under one id, is one
 * skill.
 */
export function rank(candidates: Candidate[]): Ranking {
  const seen = new Set<string>();
  const byName = new Map<string, LibrarySkill>();
  const reserved = reservedIds(candidates);
  const ranking: Ranking = { all: [], skills: [], byName, diagnostics: [] };

  for (const { skill: scanned, trusted } of candidates) {
    const { id, source, entry } = scanned;
    // Two packages at one commit share their files in the store, yet each is a package of its own.
    const names = source.catalog ? [] : [`@${source.scope}`, ...(source.package ? [] : [id])];
    const sightings = names.map((name) => `${name}\0${entry.file}`);
    if (sightings.some((sighting) => seen.has(sighting))) continue;
    for (const sighting of sightings) seen.add(sighting);
    const isTaken = (name: string): boolean => byName.has(name) || (reserved.get(name) ?? scanned) !== scanned;
    const skill = { trusted, qualifiedId: qualify(scanned, isTaken), ...scanned };
    byName.set(skill.qualifiedId, skill);
    ranking.all.push(skill);
    const winner = byName.get(skill.id);
    if (winner) ranking.diagnostics.push(...shadowWarnings(winner, [skill]));
    else {
      byName.set(skill.id, skill);
      ranking.skills.push(skill);
    }
  }
  ranking.skills.sort((a, b) => compareText(a.id, b.id));
  return ranking;
}
