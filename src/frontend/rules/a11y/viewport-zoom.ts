import { keywordOf } from "../../elements/tree.js";
import { attributeOf } from "../../model.js";
import type { Rule } from "../../rule.js";

const DIRECTIVE = /(?<![\w-])(user-scalable|maximum-scale)\s*=\s*([^\s,;]+)/g;
/** WCAG asks that text can grow to 200%. */
const LEAST_ZOOM = 2;

export const viewportZoom: Rule = {
  id: "a11y/viewport-zoom",
  severity: "blocking",
  summary: "The viewport stops people from zooming to 200%.",
  remedy: "Remove user-scalable and maximum-scale.",
  check: (file) => [
    ...file.elements
      .filter((element) => element.tag.toLowerCase() === "meta" && keywordOf(element, "name") === "viewport")
      .flatMap((meta) => attributeOf(meta, "content").attribute ?? [])
      .filter(({ text }) => limitsZoom(text ?? "")),
    // As given to `useHead` and its like.
    ...file.script.strings.filter(({ key, text }) => (key === "content" || key === "viewport") && isViewport(text)),
  ],
};

function isViewport(text: string): boolean {
  return /^[\w-]+\s*=[\w\s=.,;-]*$/.test(text) && limitsZoom(text);
}

function limitsZoom(content: string): boolean {
  return [...content.toLowerCase().matchAll(DIRECTIVE)].some(([, name, value = ""]) => {
    const number = numberOf(value);
    return name === "user-scalable" ? Math.abs(number) < 1 : number >= 0 && number < LEAST_ZOOM;
  });
}

/** As browsers read a viewport's value: a word that they do not know is 0. */
function numberOf(value: string): number {
  if (value === "device-width" || value === "device-height") return 10;
  return value === "yes" ? 1 : Number.parseFloat(value) || 0;
}
