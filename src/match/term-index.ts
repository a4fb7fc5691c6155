import { join } from "node:path";
import { stemmer as stem } from "stemmer";
import { readCache, writeCache } from "../base/cache-file.js";
import { unlessBroken } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { pacer } from "../base/pacer.js";
import type { Workspace } from "../config/workspace.js";
import type { Scan, ScannedSkill } from "../library/scan.js";
import { isStopWord, wordsOf } from "./words.js";

export const FIELDS = ["name", "description", "body"] as const;

/** A field's count takes ten bits of a packed number; BM25 has long since saturated by then. */
const COUNT_BITS = 10;
const MOST_COUNTED = 2 ** COUNT_BITS - 1;

export interface IndexedSkill {
  /** Words in each field. */
  lengths: number[];
  /** Pairs: a term's number, then its packed count in each field. */
  terms: Uint32Array;
}

/** The terms of one source's skills, by content hash, so that an edit re-indexes only the skill that changed. */
export interface TermIndex {
  vocabulary: string[];
  skills: Map<string, IndexedSkill>;
}

export function countIn(packed: number, field: number): number {
  return (packed >> (field * COUNT_BITS)) & MOST_COUNTED;
}

function indexer(vocabulary: string[]): (fields: string[]) => IndexedSkill {
  const numberOfTerm = new Map(vocabulary.map((term, number) => [term, number]));
  const numberOfWord = new Map<string, number>();
  const numberOf = (word: string): number => {
    let number = numberOfWord.get(word);
    if (number === undefined) {
      const term = stem(word);
      number = numberOfTerm.get(term) ?? vocabulary.push(term) - 1;
      numberOfTerm.set(term, number);
      numberOfWord.set(word, number);
    }
    return number;
  };

  return (fields) => {
    const counts = new Map<number, number>();
    const lengths = fields.map((text, field) => {
      const words = wordsOf(text).filter((word) => !isStopWord(word));
      for (const number of words.map(numberOf)) {
        const packed = counts.get(number) ?? 0;
        if (countIn(packed, field) < MOST_COUNTED) counts.set(number, packed + (1 << (field * COUNT_BITS)));
      }
      return words.length;
    });
    return { lengths, terms: Uint32Array.from([...counts].flat()) };
  };
}

async function addSkills(workspace: Workspace, index: TermIndex, skills: ScannedSkill[]): Promise<void> {
  const [{ rereadSkillFile }, { contentHash }] = await Promise.all([
    import("../skill/read-skill.js"),
    import("../skill/content-hash.js"),
  ]);
  const indexFields = indexer(index.vocabulary);
  const pause = pacer((done) => workspace.onProgress?.(`Indexing skills: ${done}/${skills.length}`));
  for (const { entry, resources } of skills) {
    // One that broke or went since the scan is for the next scan to report.
    const manifest = unlessBroken(() => rereadSkillFile(entry, workspace.settings))?.manifest;
    if (manifest) {
      const { id, name, description, instructions } = manifest;
      const fields = [name === id ? id : `${id} ${name}`, description, instructions];
      // Filed under the hash of what was really read, in case the file has changed since the scan.
      index.skills.set(contentHash(manifest, resources), indexFields(fields));
    }
    await pause();
  }
}

export async function termIndexOf(workspace: Workspace, { source, skills }: Scan): Promise<TermIndex> {
  const key = JSON.stringify([source.folder, source.only]);
  const path = join(workspace.folders.cache, "terms", sha256(key).slice(0, 32));
  const cached = readCache<TermIndex>(path, key);
  const missing = skills.filter(({ hash }) => !cached?.skills.has(hash));
  if (cached && missing.length === 0) return cached;

  // Starting afresh when most has changed keeps the vocabulary from growing without end.
  const isMostlyCurrent = cached !== undefined && missing.length * 2 < skills.length;
  const index: TermIndex = isMostlyCurrent ? cached : { vocabulary: [], skills: new Map() };
  const current = new Set(skills.map(({ hash }) => hash));
  for (const hash of index.skills.keys()) if (!current.has(hash)) index.skills.delete(hash);
  await addSkills(workspace, index, isMostlyCurrent ? missing : skills);
  await writeCache(path, key, index);
  return index;
}
