import { copyOfText } from "../../elements/copy.js";
import { roleOf } from "../../elements/semantics.js";
import { isNamed } from "../../elements/tree.js";
import { selfOrAround } from "../../kin.js";
import type { Rule } from "../../rule.js";

// Signs such as © and ↔ are drawn as text, unless a variation selector follows.
const EMOJI = /\p{Emoji_Presentation}(?!\uFE0E)|\p{Emoji}\uFE0F/u;
const CHROME = /\b(button|btn|nav|navbar|navigation|menu|menubar|menu ?item|icon|toolbar|tab)$/;
const ABOUT_EMOJI = /\b(emoji|reaction)s?\b/;

const isInChrome = selfOrAround(
  (one) => CHROME.test(one.tag) || CHROME.test(roleOf(one) ?? "") || isNamed(one, CHROME),
);
const isAboutEmoji = selfOrAround((one) => isNamed(one, ABOUT_EMOJI));

export const emojiChrome: Rule = {
  id: "craft/emoji-chrome",
  severity: "advisory",
  summary: "An emoji stands in for an icon, so it looks different on each system.",
  remedy: "Use an icon from the project's own set, or words alone.",
  check: (file) => [
    ...file.texts
      .filter((text) => EMOJI.test(text.text) && isInChrome(text.parent) && !isAboutEmoji(text.parent))
      .map(copyOfText),
    ...file.elements
      .flatMap(({ attributes }) => attributes)
      .filter(({ name, literals }) => name.endsWith("icon") && literals.some((literal) => EMOJI.test(literal))),
    ...file.script.strings.filter(({ key, text }) => key === "icon" && EMOJI.test(text)),
  ],
};
