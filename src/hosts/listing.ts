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
