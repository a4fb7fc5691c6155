// The profile for a reader, who may be an agent: short, with one place to look for each entry.
import { groupBy } from "../../base/records.js";
import { count, oneLine, printableLine, shorten } from "../../base/text.js";
import type { AspectProfile, DesignAspect, DesignToken, FrontendProfile, ProfileEntry } from "./types.js";

const SHOWN: Record<DesignAspect, { title: string; tokens: number }> = {
  fonts: { title: "Fonts", tokens: 5 },
  typeSizes: { title: "Type sizes", tokens: 6 },
  colors: { title: "Colours", tokens: 14 },
  spacing: { title: "Spacing", tokens: 5 },
  radii: { title: "Radii", tokens: 4 },
  shadows: { title: "Shadows", tokens: 2 },
  motion: { title: "Motion", tokens: 4 },
};
const MOST = { values: 6, components: 10, characters: 60 };

const BASIS: Record<FrontendProfile["basis"], string> = {
  system: "Reuse these tokens and components before adding any. ×N counts uses.",
  values: "There are no tokens yet, so keep to the values that are most used. ×N counts uses.",
  none: "No design system yet: no font, colour, spacing or library of components was found.",
};

const NOT_KNOWN = "Those that were read show no design system, but the others may.";

const brief = (text: string): string => shorten(oneLine(text), MOST.characters);
const counted = ({ name, count }: ProfileEntry): string => `${brief(name)} ×${count}`;
const placeOf = ({ path, line }: ProfileEntry): string => `${path}:${line}`;

function tokenLines(tokens: DesignToken[]): string[] {
  const paths = [...new Set(tokens.map(({ path }) => path))];
  return paths.flatMap((path) => [
    `  ${path}`,
    ...tokens
      .filter((token) => token.path === path)
      .map(({ name, value, dark, line, count }) => {
        return `    ${brief(name)}: ${brief(value)}${dark ? `, dark ${brief(dark)}` : ""} (line ${line}, ×${count})`;
      }),
  ]);
}

function usedLine(label: string, entries: ProfileEntry[], most: number): string[] {
  const [first, ...rest] = entries.slice(0, most);
  return first ? [`${label}: ${[`${counted(first)} (${placeOf(first)})`, ...rest.map(counted)].join(", ")}`] : [];
}

/** One token for each family comes before any second one: a face for headings is seldom used, and says much. */
function eachFamilyFirst(tokens: DesignToken[]): DesignToken[] {
  const byFamily = groupBy(tokens, ({ value }) => /("[^"]+"|'[^']+'|[\w-]+)(?=,|$)/.exec(value)?.[0] ?? value);
  return [...new Set([...[...byFamily.values()].map(([first]) => first), ...tokens])];
}

function aspectLines(aspect: DesignAspect, { tokens, values, total }: AspectProfile): string[] {
  const { title, tokens: most } = SHOWN[aspect];
  const share = (shown: number, all: number, noun: string): string[] =>
    all === 0 ? [] : [`${all > shown ? `${shown} of ` : ""}${count(all, noun)}`];
  const shares = [...share(most, total.tokens, "token"), ...share(MOST.values, total.values, "plain value")];
  if (shares.length === 0) return [];
  return [
    "",
    `${title} (${shares.join(", ")})`,
    ...tokenLines((aspect === "fonts" ? eachFamilyFirst(tokens) : tokens).slice(0, most)),
    ...usedLine("  Plain", values, MOST.values),
  ];
}

export function profileText(profile: FrontendProfile): string[] {
  const { basis, brand, libraries, components, aspects, filesRead, truncated } = profile;
  const isOnlyBrand = basis === "none" && brand;
  const firstStep =
    basis === "none" && !brand && !truncated ? ["To start one, run `kitbag load frontend-design`."] : [];
  const named = libraries.map((library) => `${library.name} (${library.role}, ${placeOf(library)})`);
  const parts = [
    ...(named.length > 0 ? [`Libraries: ${named.join(", ")}`] : []),
    ...usedLine("Components", components, MOST.components),
  ];
  return [
    ...(brand ? [`Read ${brand} first: it overrules ${isOnlyBrand ? "any default" : "what follows"}.`] : []),
    `Read from ${count(filesRead, "file")}${truncated ? ", with some left out" : ""}. ${basis === "none" && truncated ? NOT_KNOWN : BASIS[basis]}`,
    ...firstStep,
    ...(parts.length > 0 ? ["", ...parts] : []),
    ...Object.entries(aspects).flatMap(([aspect, found]) => aspectLines(aspect as DesignAspect, found)),
  ].map(printableLine);
}
