import { join } from "node:path";
import { listFilesBelow, lstatIfExists } from "../base/files.js";
import { reachable } from "../prepare/places.js";
import type { Delivered } from "./delivered.js";
import type { Delivery } from "./delivery.js";

interface Loss {
  part: Delivered;
  /** The delivered folder or generated file, as a change names it. */
  place: string;
  /** What is gone: that, or a file in it. */
  path: string;
}

function lostOf(part: Delivered): Loss[] {
  const { folder, marker } = part;
  if (!folder) return [];
  if (!lstatIfExists(folder)) return [{ part, place: folder, path: folder }];
  if (!marker) return [];
  const present = new Set(listFilesBelow(folder).map(({ path }) => path));
  const gone = Object.keys(marker.files).filter((path) => !present.has(path));
  return gone.map((path) => ({ part, place: folder, path: join(folder, path) }));
}

/** What kitbag delivered and is no longer there. It needs no plan, so it is found whatever else is broken. */
export function lostFiles({ target, delivered }: Delivery, kinds: Delivered["kind"][]): Loss[] {
  return delivered
    .filter(({ kind }) => kinds.includes(kind))
    .flatMap((part) => {
      const { hooks } = part.host;
      const runner = part.kind === "hook" && part.folder && hooks ? reachable(target, hooks.program.file) : undefined;
      return [...lostOf(part), ...(runner && !lstatIfExists(runner) ? [{ part, place: runner, path: runner }] : [])];
    });
}
