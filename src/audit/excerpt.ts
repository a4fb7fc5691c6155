import { shorten } from "../base/text.js";
import { maskGenerously } from "../secrets/mask.js";

const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
const MOST_CHARACTERS = 160;
const LEAD_CHARACTERS = 50;
/** Far more than is shown, so that a secret which reaches into view is seen whole and masked. */
const MARGIN = 5000;

export function codePointName(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

/** One line, on which nothing is hidden. */
export function spellOut(text: string): string {
  return text.replace(UNSEEN, (character) => `<${codePointName(character)}>`);
}

/** Someone else's words, fit to stand in a reason. */
export function quoted(text: string): string {
  return `"${spellOut(shorten(maskGenerously(text.slice(0, MARGIN)), MOST_CHARACTERS))}"`;
}

/** The part of `text` around `offset`. */
export function excerptOf(text: string, offset: number): string {
  const squeeze = (part: string): string => maskGenerously(part.replace(/(?:[ \t\n]|\r\n)+/g, " "));
  const from = Math.max(0, offset - MARGIN);
  const whole = squeeze(text.slice(from, offset + MARGIN));
  const lead = squeeze(text.slice(from, offset)).length;
  const start = whole.length <= MOST_CHARACTERS ? 0 : Math.max(0, lead - LEAD_CHARACTERS);
  const shown = spellOut(whole.slice(start).replace(/^ |[ \r]$/g, ""));
  return (start > 0 ? "…" : "") + shorten(shown, MOST_CHARACTERS);
}
