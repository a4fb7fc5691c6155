import { type Diagnostic, warning } from "../base/diagnostics.js";
import { didYouMean } from "../base/nearest.js";
import { nameSome } from "../base/text.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { scopedId } from "../library/precedence.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { stowedIds } from "../library/stow-record.js";
import type { PrepareOptions } from "./options.js";
import { targetSettings } from "./own-parts.js";

/** The user's folders are listed in every project, whose plan cannot see them. So each has a fixed share. */
const GLOBAL_SHARE = 1 / 3;

/** For the standing index's lead and last line. */
export const INDEX_FRAME_BYTES = 256;

/** Which skills hosts are to list by themselves. One that is in neither list stays on demand. */
export interface NativeChoice {
  always: LibrarySkill[];
  /** In the order in which they get room. */
  ifRoom: LibrarySkill[];
  /** What one host's listing of this target may cost. */
  roomBytes: number;
}

/** The pattern that stands for all the skills of a package. */
export const allOf = (scope: string): string => `@${scope}/*`;

/** From the loosest to the closest. */
function spellingsOf(skill: LibrarySkill): string[] {
  return ["*", allOf(skill.source.scope), skill.id, scopedId(skill), skill.qualifiedId];
}

/** -1 when none of `patterns` names the skill. */
function closeness(patterns: string[], skill: LibrarySkill): number {
  if (patterns.length === 0) return -1;
  return spellingsOf(skill).findLastIndex((spelling) => patterns.includes(spelling));
}

function unknownWarnings(
  { all, scans, projectPackages }: ResolvedLibrary,
  key: string,
  patterns: string[],
): Diagnostic[] {
  if (patterns.length === 0) return [];
  // A source may be empty, and a package not yet fetched.
  const scopes = ["repo", ...scans.map(({ source }) => source.scope), ...projectPackages.map(({ name }) => name)];
  const known = new Set(["*", ...scopes.map(allOf), ...all.flatMap(spellingsOf)]);
  const hintFor = (pattern: string): string =>
    pattern.includes("*")
      ? "The only patterns are * and @<package>/*. `kitbag packages` shows the packages."
      : (didYouMean(pattern, [...new Set(all.map(({ id }) => id))]) ?? "`kitbag list` shows the ids.");
  return patterns
    .filter((pattern) => !known.has(pattern))
    .map((pattern) =>
      warning("LISTING_ID_UNKNOWN", `${key} names "${pattern}", which is no skill here`, { hint: hintFor(pattern) }),
    );
}

export function chooseNative(
  library: ResolvedLibrary,
  skills: LibrarySkill[],
  { global, all }: Pick<PrepareOptions, "global" | "all">,
  morePins: string[] = [],
): { native: NativeChoice; diagnostics: Diagnostic[] } {
  const { workspace, scans, catalogs } = library;
  const setting = targetSettings(workspace, global);
  const [pins, onDemand] = [[...setting("listing.pin"), ...morePins], setting("listing.onDemand")];
  const stowed = global ? stowedIds(workspace) : new Set();
  const isKeptOut = (skill: LibrarySkill): boolean =>
    closeness(onDemand, skill) >= Math.max(0, closeness(pins, skill)) ||
    (stowed.has(skill.id) && !pins.includes(skill.id) && !pins.includes(skill.qualifiedId));
  // The host's session has none of this run's flags, so `kitbag load` would not find these.
  const isLostLater = ({ source }: LibrarySkill): boolean =>
    source.catalog === true && catalogs.project?.place.owner === "named";
  const isChosen = (skill: LibrarySkill): boolean =>
    Boolean(all || skill.source.catalog || skill.source.only?.includes(skill.id)) || closeness(pins, skill) >= 0;
  // The index names every built-in for less than a handful of them would cost natively.
  const isNativeIfRoom = (skill: LibrarySkill): boolean => !isChosen(skill) && skill.source.layer !== "builtin";

  const wanted = skills.filter((skill) => !isKeptOut(skill) || isLostLater(skill));
  const scopes = [...new Set(scans.flatMap(({ source }) => (source.package?.global && !global ? [] : source.scope)))];
  // A package that is about to be added comes last.
  const placeOf = ({ source }: LibrarySkill): number => [...scopes, source.scope].indexOf(source.scope);
  const budgetBytes = setting("listing.budgetBytes");
  const globalBytes = Math.floor(budgetBytes * GLOBAL_SHARE);
  const native = {
    always: wanted.filter(isChosen),
    ifRoom: wanted.filter(isNativeIfRoom).sort((a, b) => placeOf(a) - placeOf(b)),
    roomBytes: global ? globalBytes : budgetBytes - globalBytes - (setting("index.enabled") ? INDEX_FRAME_BYTES : 0),
  };

  const diagnostics = [
    ...unknownWarnings(library, "listing.pin", setting("listing.pin")),
    ...unknownWarnings(library, "listing.onDemand", onDemand),
  ];
  const forced = wanted.filter(isKeptOut).map(({ id }) => id);
  if (forced.length > 0) {
    const message = `These stay native, as only --config or AIR_CONFIG names their catalog: ${nameSome(forced)}`;
    const hint = "Name the catalog under `catalogs` in the settings, so that `kitbag load` finds it.";
    diagnostics.push(warning("CATALOG_NEEDED_TO_LOAD", message, { hint }));
  }
  return { native, diagnostics };
}
