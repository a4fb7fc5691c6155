import type { Environment } from "../base/environment.js";

/** The size past which a host no longer shows every skill whole, with its default model. */
export interface ListingLimit {
  size: number;
  unit: "characters" | "bytes";
  /** What the skills that come with the host take of it. */
  shipped: number;
  /** Sets another size. */
  variable?: string;
  /** What the host does past it, after "it". */
  effect: string;
}

/** How a host shows one skill to its model, on every turn. */
export interface ListingFormat {
  /** What an entry costs beyond the parts below. */
  overheadBytes: number;
  /** How often the entry spells the skill's name. */
  names: number;
  /** Whether it holds the absolute path of the SKILL.md. */
  hasPath: boolean;
  /** The characters of a description that it keeps. Absent where it keeps all. */
  longestDescription?: number;
  /** Whether `&`, `<`, `>` and quotes are written as XML entities. */
  escapesXml?: true;
  /** Absent where none is known. */
  limit?: ListingLimit;
}

export interface ListingEntry {
  name: string;
  description: string;
  /** The SKILL.md, as an absolute path. */
  file: string;
}

/** `<skill><name/><description/><location/></skill>`. It is the costliest, so it stands in for hosts not measured. */
export const XML_LISTING: ListingFormat = { overheadBytes: 97, names: 1, hasPath: true, escapesXml: true };

const ENTITY_EXTRA_BYTES: Readonly<Record<string, number>> = { "&": 4, "<": 3, ">": 3, '"': 5, "'": 5 };

export function entryBytes(format: ListingFormat, { name, description, file }: ListingEntry): number {
  const text =
    name.repeat(format.names) + description.slice(0, format.longestDescription) + (format.hasPath ? file : "");
  const escaped = format.escapesXml ? (text.match(/[&<>"']/g) ?? []) : [];
  return escaped.reduce(
    (sum, sign) => sum + (ENTITY_EXTRA_BYTES[sign] ?? 0),
    format.overheadBytes + Buffer.byteLength(text),
  );
}

/** What is left of the limit for the user's and the project's skills. */
export function listingRoom({ size, shipped, variable }: ListingLimit, env: Environment): number {
  const set = Number(variable && env[variable]);
  return Math.max(0, (Number.isSafeInteger(set) && set > 0 ? set : size) - shipped);
}

/** About the bytes that the host keeps of a listing of this size. Undefined if it keeps all. */
export function cutAtBytes(
  { limit }: ListingFormat,
  env: Environment,
  size: Record<ListingLimit["unit"], number>,
): number | undefined {
  const share = limit ? listingRoom(limit, env) / size[limit.unit] : 1;
  return share < 1 ? Math.round(share * size.bytes) : undefined;
}
