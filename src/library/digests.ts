// The digests of a whole library, without resolving again what the lazy one has settled.
import { bulkStamper, stampOf } from "../base/stamp.js";
import { compareText } from "../base/text.js";
import { fileOfResource } from "../skill/entry.js";
import type { SkillDigest } from "./digest.js";
import { isDisabled } from "./disabled.js";
import { OutdatedIndexError } from "./index-file.js";
import type { LazyLibrary } from "./lazy-library.js";
import { digestOf } from "./library-skill.js";
import { openRow } from "./listing.js";
import { withRecordsRead } from "./pack.js";
import { scopedId } from "./precedence.js";

const byId = (a: SkillDigest, b: SkillDigest): number => compareText(a.id, b.id);

/** Opening the library must have checked each skill's file and folders, for this checks only their resources. */
export function winnerDigests({ outline, parts, listings }: LazyLibrary): SkillDigest[] {
  const stampAt = bulkStamper();
  const digests = outline.skills.map(digestOf);
  for (const listing of listings) {
    const { source, searched } = listing;
    const own = parts.filter((part) => part.source === source);
    const packs = new Map(own.map(({ pack, winners }) => [pack, { winners, ...withRecordsRead(pack) }]));
    for (const row of listing.rows) {
      const { id, document } = row;
      const pack = packs.get(row.pack);
      // A skill that is not listed may still have come to deserve a warning.
      if (!pack?.winners[document] || outline.byName.has(id)) {
        openRow(listing, row);
        continue;
      }
      const { skill, entry, diagnostics } = pack.record(document);
      if (!searched && entry.files.some(({ path, stats }) => stampAt(fileOfResource(entry, path)) !== stampOf(stats)))
        throw new OutdatedIndexError(`${id} has changed`);
      const qualifiedId = scopedId({ id, source });
      if (skill) digests.push(digestOf({ id, qualifiedId, trusted: true, entry, source, diagnostics, ...skill }));
    }
  }
  return digests.sort(byId);
}

export function disabledDigests(lazy: LazyLibrary): SkillDigest[] {
  const { settings } = lazy.outline.workspace;
  const rows = lazy.listings.flatMap(({ source, rows }) =>
    rows.filter(({ id }) => isDisabled(settings, { id, source })),
  );
  const { all } = lazy.with([...rows, ...lazy.outline.all.filter(({ disabled }) => disabled)].map(({ id }) => id));
  return all
    .filter(({ disabled }) => disabled)
    .map(digestOf)
    .sort(byId);
}
