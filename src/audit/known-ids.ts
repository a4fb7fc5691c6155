export interface KnownId {
  id: string;
  qualifiedId: string;
  source: string;
  /** An id can only imitate one whose standing is at least its own. */
  standing: number;
}

export interface KnownIds {
  /** Those that may look like `id`, or lie one edit from it. */
  near(id: string): KnownId[];
}

/** Letters of other scripts, and digits, that pass for each Latin letter. */
const LOOKALIKES: Record<string, string> = {
  a: "\u0430\u03b1\u0251",
  b: "\u044c\u0432\u03b2",
  c: "\u0441\u03f2\u1d04",
  d: "\u0501",
  e: "\u0435\u03b5",
  g: "\u0261\u0581",
  h: "\u04bb\u0570\u043d",
  i: "\u0456\u03b9\u0131\u0269",
  j: "\u0458\u03f3\u0237",
  k: "\u043a\u03ba",
  l: "1\u04cf\u01c0",
  m: "\u043c",
  n: "\u0578\u03b7\u043f",
  o: "0\u043e\u03bf\u03c3\u0585\u1d0f",
  p: "\u0440\u03c1",
  q: "\u051b\u0566",
  r: "\u0433",
  s: "\u0455\ua731",
  t: "\u0442\u03c4",
  u: "\u03c5\u057d",
  v: "\u03bd\u0475\u1d20",
  w: "\u051d\u0461\u03c9",
  x: "\u0445\u03c7",
  y: "\u0443\u04af\u03b3",
  z: "\u1d22",
};
const LATIN_OF = new Map(
  Object.entries(LOOKALIKES).flatMap(([latin, others]) => [...others].map((other) => [other, latin])),
);

export function withoutSeparators(id: string): string {
  return id.toLowerCase().replace(/[-_. ]/g, "");
}

/** What an id looks like at a glance. */
export function skeletonOf(id: string): string {
  // Accents pass unseen, but the marks of other scripts are their vowels.
  const bare = id.normalize("NFKD").replace(/[\u0300-\u036f]|[^\p{L}\p{N}\p{M}]|\p{DI}/gu, "");
  const latin = Array.from(
    bare.replace(/(?<=[a-z])I|I(?=[a-z]{2})/g, "l").toLowerCase(),
    (letter) => LATIN_OF.get(letter) ?? letter,
  ).join("");
  return latin.replaceAll("rn", "m").replaceAll("vv", "w");
}

/** Two ids that are one edit apart share one of these, so no id is compared with all others. */
function keysOf(id: string): string[] {
  const plain = withoutSeparators(id).slice(0, 128);
  const shorter = Array.from(plain, (_, at) => plain.slice(0, at) + plain.slice(at + 1));
  return [...new Set([skeletonOf(id), plain, ...shorter])];
}

/** Costs nothing until it is asked. */
export function indexIds(ids: KnownId[]): KnownIds {
  let byKey: Map<string, KnownId[]> | undefined;
  function build(): Map<string, KnownId[]> {
    const built = new Map<string, KnownId[]>();
    for (const known of ids) {
      for (const key of keysOf(known.id)) {
        const sharing = built.get(key);
        if (sharing) sharing.push(known);
        else built.set(key, [known]);
      }
    }
    return built;
  }
  return {
    near(id) {
      byKey ??= build();
      return [...new Set(keysOf(id).flatMap((key) => byKey?.get(key) ?? []))];
    },
  };
}
