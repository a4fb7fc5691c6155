// Gathers what each parsed file shows of the design. Which names are tokens is known only once all are read.
import type { Declaration, SourceFile, StyleBlock } from "../model.js";
import { UNKNOWN_VALUE } from "../styles/declaration.js";
import { librariesOf } from "./libraries.js";
import { mostUsed, type Spot, type Tally, tally } from "./tally.js";
import { type Definition, scopeOf, tokensOf, type Uses } from "./tokens.js";
import type { AspectProfile, DesignAspect, FrontendProfile } from "./types.js";
import { useOfClass } from "./utilities.js";
import { aspectOfProperty, keyOf, literalsIn, REFERENCE } from "./values.js";

const ASPECTS: DesignAspect[] = ["fonts", "typeSizes", "colors", "spacing", "radii", "shadows", "motion"];
/** A framework's own, which draw nothing. */
const PLUMBING =
  /^(Fragment|Suspense|StrictMode|Transition(Group)?|Teleport|KeepAlive|ClientOnly|Routes?|.*Provider|React\..*)$/;

export interface Observations {
  definitions: Definition[];
  uses: Map<string, Uses>;
  values: Record<DesignAspect, Tally>;
  classes: Tally;
  components: Tally;
  imports: Tally;
  /** The libraries that manifests name. */
  declared: Map<string, Spot>;
}

const byAspect = <T>(make: (aspect: DesignAspect) => T) =>
  Object.fromEntries(ASPECTS.map((aspect) => [aspect, make(aspect)])) as Record<DesignAspect, T>;

export function noObservations(): Observations {
  return {
    definitions: [],
    uses: new Map(),
    values: byAspect(() => new Map()),
    classes: new Map(),
    components: new Map(),
    imports: new Map(),
    declared: new Map(),
  };
}

function noteUse({ uses }: Observations, name: string, path: string, count = 1, aspect?: DesignAspect): void {
  const { counts = new Map<string, number>(), aspect: earlier } = uses.get(name) ?? {};
  uses.set(name, { counts: counts.set(path, (counts.get(path) ?? 0) + count), aspect: earlier ?? aspect });
}

function noteValue(seen: Observations, aspect: DesignAspect, text: string, spot: Spot): void {
  tally(seen.values[aspect], text, spot, { key: keyOf(aspect, text) });
}

/** The model gives a class the value that it has in Tailwind's stock theme, which may not be this project's. */
function isFromClass({ property, evidence }: Declaration, { element }: StyleBlock): boolean {
  if (element) return element.classes.some(({ name }) => name === evidence);
  // After `@apply`. A declaration has a space, or starts with its own property.
  return !/\s/.test(evidence) && evidence.split(":")[0]?.toLowerCase() !== property.toLowerCase();
}

function observeBlock(seen: Observations, block: StyleBlock, path: string): void {
  for (const declaration of block.declarations) {
    const { property, value, line, evidence } = declaration;
    if (isFromClass(declaration, block)) {
      if (!block.element) tally(seen.classes, evidence, { path, line });
      continue;
    }
    for (const [, custom, other] of value.matchAll(REFERENCE)) {
      noteUse(seen, custom ?? other ?? "", path, 1, aspectOfProperty(property));
    }
    if (!/^(--|\$|@(?!include$))/.test(property)) {
      for (const [aspect, text] of literalsIn(property, value)) noteValue(seen, aspect, text, { path, line });
    } else if (!block.element && !value.includes(UNKNOWN_VALUE)) {
      seen.definitions.push({
        name: property,
        value: value.replace(/ ?!default$/, ""),
        scope: scopeOf(block),
        path,
        line,
      });
    }
  }
}

/** Fonts that are loaded by name, and then reached through a variable that no style sheet defines. */
function loadedFonts({ elements, script }: SourceFile, text: string): [family: string, line: number][] {
  const linked = elements.flatMap(({ attributes }) =>
    attributes.flatMap(({ text = "", line }): [string, number][] =>
      /^https:\/\/fonts\.(googleapis\.com|bunny\.net)\//.test(text)
        ? [...text.matchAll(/(?:family=|\|)([\w+-]+)/g)].map(([, family = ""]) => [family.replaceAll("+", " "), line])
        : [],
    ),
  );
  const next = script.imports.find(({ text }) => text === "next/font/google");
  const names = (next && /\{([^{}]*)\}\s*from\s*["']next\/font\/google/.exec(text)?.[1]?.split(",")) || [];
  const imported = names.flatMap((name) => /\w+/.exec(name)?.[0].replaceAll("_", " ") ?? []);
  return [...linked, ...imported.map((family): [string, number] => [family, next?.line ?? 1])];
}

export function observeFile(seen: Observations, file: SourceFile, text: string): void {
  const { path } = file;
  for (const block of file.styles) observeBlock(seen, block, path);
  for (const { tag, isComponent, classes, attributes, line } of file.elements) {
    // UnoCSS also takes its utilities as bare attributes.
    const bare = isComponent ? [] : attributes.filter(({ text }) => text === "");
    for (const { name, line } of [...classes, ...bare]) tally(seen.classes, name, { path, line });
    if (isComponent && /^[A-Z]|-/.test(tag) && !PLUMBING.test(tag)) tally(seen.components, tag, { path, line });
  }
  for (const { text, line } of file.script.imports) tally(seen.imports, text, { path, line });
  for (const [family, line] of loadedFonts(file, text)) noteValue(seen, "fonts", family, { path, line });
}

export type Findings = Pick<FrontendProfile, "basis" | "libraries" | "components" | "aspects">;

/** Call it once, after the last file. */
export function summarise(seen: Observations): Findings {
  const defined = new Set(seen.definitions.map(({ name }) => name));
  for (const [name, { count, ...spot }] of seen.classes) {
    const use = useOfClass(name, (token) => defined.has(token));
    if (use && "token" in use) noteUse(seen, use.token, spot.path, count);
    else if (use) tally(seen.values[use.aspect], use.label, spot, { count });
  }
  const allTokens = tokensOf(seen.definitions, seen.uses);
  const aspects = byAspect((aspect): AspectProfile => {
    const tokens = allTokens.flatMap(([its, token]) => (its === aspect ? token : []));
    const values = seen.values[aspect];
    return {
      tokens: mostUsed(tokens),
      values: mostUsed(values.values()),
      total: { tokens: tokens.length, values: values.size },
    };
  });
  const libraries = librariesOf(seen.declared, seen.imports);
  const isSystem = allTokens.length > 0 || libraries.some(({ role }) => role === "components");
  const hasValues = ASPECTS.some((aspect) => seen.values[aspect].size > 0);
  const basis = isSystem ? "system" : hasValues ? "values" : "none";
  return { basis, libraries, components: mostUsed(seen.components.values()), aspects };
}
