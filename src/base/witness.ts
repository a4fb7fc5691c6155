/** Hears of all that work learns from outside, so that its outcome can be kept for as long as none of that changes. */
export interface Witness {
  /** Called before the file, folder or link is looked at. */
  path(path: string): void;
  location(path: string, real: string): void;
  /** Something that no path stands for, such as the answer of git or of a person. */
  other(): void;
}

/** Those that are listening. One may hear of other work in the process too, which only makes it more cautious. */
export const witnesses = new Set<Witness>();

export function witnessed<Path>(path: Path): Path {
  for (const witness of witnesses) typeof path === "string" ? witness.path(path) : witness.other();
  return path;
}

export function witnessedLocation(path: string, real: string): string {
  for (const witness of witnesses) witness.location(path, real);
  return real;
}

export function witnessOther(): void {
  for (const witness of witnesses) witness.other();
}
