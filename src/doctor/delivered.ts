import { join, posix } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { groupBy } from "../base/records.js";
import type { Host } from "../hosts/host.js";
import type { HostPath } from "../hosts/places.js";
import { type Marker, readMarker } from "../ownership/marker.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import type { OwnershipRecord } from "../ownership/record.js";
import type { Ownership } from "../portable/artifact.js";
import {
  hookSection,
  reachable,
  type Section,
  serverSection,
  skillsFoldersOf,
  spellingsOf,
} from "../prepare/places.js";
import type { DeliveredKind } from "../prepare/selection.js";
import type { Target } from "../prepare/target.js";

/** A skill, hook or server that an earlier run gave one host, whether or not it is still there. */
export interface Delivered extends Partial<Ownership> {
  host: Host;
  kind: DeliveredKind;
  id: string;
  folder?: string;
  marker?: Marker;
}

/** Follows no link, since the record and the folder may be a stranger's. */
function markerIn(folder: string): Marker | undefined {
  const isPlain = (): boolean | undefined =>
    lstatIfExists(folder)?.isDirectory() && lstatIfExists(join(folder, MARKER_FILE))?.isFile();
  return unlessBroken(() => (isPlain() ? readMarker(folder) : undefined));
}

/** Believes the record only about places that the host's data lists. */
export function deliveredTo(host: Host, target: Target, record: OwnershipRecord): Delivered[] {
  const byParent = groupBy(Object.keys(record.folders), posix.dirname);

  function ofKind(kind: DeliveredKind, folders: (HostPath | undefined)[], section?: Section): Delivered[] {
    const parents = folders.flatMap((folder) => (folder && reachable(target, folder)) ?? []);
    const files = section ? spellingsOf(target, section.file).map(target.relative) : [];
    const byId = new Map<string, Delivered>();
    for (const { file, at, source, catalog, secrets } of record.settings) {
      const [key, id] = at;
      if (id && key === section?.key && files.includes(file))
        byId.set(id, { host, kind, id, source, catalog, secrets });
    }
    for (const parent of parents) {
      const ids = (byParent.get(target.relative(parent)) ?? []).map((path) => posix.basename(path));
      for (const id of ids.filter((name) => /^[^.\\\0][^\\\0]*$/.test(name))) {
        const folder = join(parent, id);
        const marker = markerIn(folder);
        const { source, catalog, secrets }: Partial<Ownership> = marker ?? byId.get(id) ?? {};
        byId.set(id, { host, kind, id, source, catalog, secrets, folder, marker });
      }
    }
    return [...byId.values()];
  }

  return [
    ...ofKind("skill", skillsFoldersOf(host)),
    ...ofKind("hook", [host.hooks?.folder], hookSection(host)),
    ...ofKind("server", [host.mcp.folder], serverSection(host)),
  ];
}
