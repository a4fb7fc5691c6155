import { UserError } from "../base/errors.js";
import { stringsAt } from "../base/records.js";
import { type ArtifactKind, type Catalog, type CatalogItem, KINDS } from "./catalog.js";
import { listIds, sharedShortIds, shortId } from "./ids.js";
import { ID_LISTS, perKind } from "./kinds.js";

function withShortIds(kind: ArtifactKind, { entry }: CatalogItem): Record<string, unknown> {
  const fields = Object.keys(ID_LISTS[kind]).filter((field) => Object.hasOwn(entry, field));
  return { ...entry, ...Object.fromEntries(fields.map((field) => [field, stringsAt(entry, [field]).map(shortId)])) };
}

function refuseSharedIds({ items }: Catalog): void {
  const clashes = KINDS.flatMap((kind) =>
    sharedShortIds(items[kind].values()).map((group) => `  ${kind} "${group[0].id}": ${listIds(group)}`),
  );
  if (clashes.length === 0) return;
  throw new UserError(
    "ID_AMBIGUOUS",
    ["--no-scope needs each short id to be in one scope only:", ...clashes].join("\n"),
    {
      hint: 'Drop all but one of each with "exclude" in air.json, or leave out --no-scope.',
    },
  );
}

/** The six maps that `air resolve` prints, in its order. */
export function airMaps(
  catalog: Catalog,
  { noScope = false }: { noScope?: boolean } = {},
): Record<ArtifactKind, Record<string, unknown>> {
  if (noScope) refuseSharedIds(catalog);
  return perKind((kind) =>
    Object.fromEntries(
      [...catalog.items[kind].values()].map((item) =>
        noScope ? [item.id, withShortIds(kind, item)] : [item.qualifiedId, item.entry],
      ),
    ),
  );
}
