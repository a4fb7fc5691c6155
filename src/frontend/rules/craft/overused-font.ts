import type { Declaration } from "../../model.js";
import type { Rule } from "../../rule.js";
import { isUnder } from "../../styles/conditions.js";
import { earliest } from "../../styles/subjects.js";
import { fontParts, layersOf } from "../../styles/values.js";

const DEFAULT_FACE = /^["']?(inter( ?var(iable)?)?|arial|system-ui)["']?$/;

function firstFamily({ property, value }: Declaration): string | undefined {
  if (property === "font") return fontParts(value).family;
  const isToken = /^(--|\$).*font/.test(property) && !/fallback|system/.test(property);
  return property === "font-family" || isToken ? layersOf(value)[0]?.join(" ") : undefined;
}

export const overusedFont: Rule = {
  id: "craft/overused-font",
  severity: "advisory",
  summary: "The first choice of typeface is a default: Inter, Arial or the system's.",
  remedy:
    "Choose a face for this product and keep this one as its fallback, or waive this if the plain face is deliberate.",
  check: (file) =>
    earliest(
      file.styles.flatMap((block) =>
        isUnder(block, "font-face")
          ? []
          : block.declarations.filter((style) => DEFAULT_FACE.test(firstFamily(style) ?? "")),
      ),
    ),
};
