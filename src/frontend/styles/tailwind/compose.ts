import type { Declaration } from "../../model.js";
import { declaration, UNKNOWN_VALUE } from "../declaration.js";

/** A declaration that takes several classes to write. */
interface Composite {
  property: string;
  parts: string[];
  /** From the parts' values, in their order; undefined when they are too few to show anything. */
  value(parts: (string | undefined)[]): string | undefined;
}

function shadow(name: string, property: string, wrap = (value: string) => value): Composite {
  return {
    property,
    parts: [`--tw-${name}`, `--tw-${name}-color`],
    value([shape, colour]) {
      if (shape === undefined || shape === "none") return shape;
      // An arbitrary shadow may bring its own colour.
      const hasColour = /[#(]|(^| )(?!inset)[a-z]/.test(shape);
      return wrap(hasColour ? shape : `${shape} ${colour ?? "rgb(0 0 0 / 0.1)"}`);
    },
  };
}

const COMPOSITES: Composite[] = [
  {
    property: "background-image",
    parts: ["--tw-gradient", "--tw-gradient-from", "--tw-gradient-via", "--tw-gradient-to"],
    value([kind, from, via, to]) {
      if (!kind && !(from && to)) return undefined;
      const stops = from || to ? [from ?? "transparent", via, to ?? "transparent"] : [UNKNOWN_VALUE, UNKNOWN_VALUE];
      return `${kind ?? "linear"}-gradient(${stops.filter(Boolean).join(", ")})`;
    },
  },
  shadow("shadow", "box-shadow"),
  shadow("text-shadow", "text-shadow"),
  shadow("drop-shadow", "filter", (value) => `drop-shadow(${value})`),
];

const PARTS = new Set(COMPOSITES.flatMap(({ parts }) => parts));

export function isPart({ property }: Declaration): boolean {
  return PARTS.has(property);
}

/**
 * Puts the parts of gradients and shadows together, as a browser would: `hover:from-red-500` takes the direction and
 * the other stops from `inherited`, the declarations that hold whenever `own` do.
 */
export function compose(own: readonly Declaration[], inherited: () => Declaration[]): Declaration[] {
  const composed = COMPOSITES.flatMap(({ property, parts, value }) => {
    const first = own.find((candidate) => parts.includes(candidate.property));
    if (!first) return [];
    const all = [...inherited(), ...own];
    const found = parts.map((part) => all.findLast((candidate) => candidate.property === part));
    const text = value(found.map((part) => part?.value));
    const evidence = found.flatMap((part) => part?.evidence ?? []).join(" ");
    return text ? [declaration(property, text, { line: first.line, evidence })] : [];
  });
  return [...own.filter((one) => !isPart(one)), ...composed];
}
