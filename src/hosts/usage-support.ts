import type { HostPlaces } from "./places.js";
import type { Tokens } from "./tokens.js";

/** What a line of a transcript says that one request to the model used. */
export interface UsageEntry {
  /** The same on every line that tells of this request, in whichever file. */
  id: string;
  /** In ISO 8601. */
  time?: string;
  cwd?: string;
  tokens: Tokens;
}

/** Where a host writes down the tokens that it uses. */
export interface HostUsage {
  /** Every transcript that may have a request made in this worktree, with those of delegates. */
  files(places: HostPlaces): string[];
  /** Matches every line that `reader` needs, so that the others are not parsed. */
  wanted: RegExp;
  /** Makes a reader for the lines of one file, in their order. */
  reader(): (line: Record<string, unknown>) => UsageEntry | undefined;
}
