import type { Rule } from "../../rule.js";
import { declarationsOf } from "../../styles/subjects.js";

const GIF_ADDRESS = /[\w)-]\.gif(?=$|[?#\s,"')])/i;
const STILL = /\b(spacer|pixel|blank|transparent|1x1)\.gif/i;

export const animatedGif: Rule = {
  id: "media/animated-gif",
  severity: "advisory",
  summary: "A GIF that moves cannot be paused, and weighs several times as much as a video.",
  remedy: "Use a muted <video> with controls, or a PNG, WebP or AVIF if it is still.",
  check: (file) => [
    ...file.elements
      .flatMap(({ attributes }) => attributes)
      .filter(({ name, text, literals }) => {
        // What is unknown stands for a file's name: `${name}.gif`.
        return /^(src|srcset|poster)$/.test(name) && isGif(text ?? `name${literals.join(" name")}`);
      }),
    ...declarationsOf(file).filter(({ value }) => value.includes("url(") && isGif(value)),
    ...file.script.imports.filter(({ text }) => isGif(text)),
    ...file.script.strings.filter(({ key, text }) => key !== undefined && !/\s/.test(text) && isGif(text)),
  ],
};

function isGif(address: string): boolean {
  return GIF_ADDRESS.test(address) && !STILL.test(address);
}
