import { spanOf } from "../../base/span.js";
import { count, nameSome } from "../../base/text.js";
import { codePointName, quoted } from "../excerpt.js";
import { linesWith, type TextLine } from "../lines.js";
import type { Hit, Passage, Rule } from "../rule.js";

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB]/gu;
const RUN = new RegExp(`${INVISIBLE.source}{1,4096}`, "gu");
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
const DIRECTION_MARKS = /[\u200E\u200F\u061C]/g;
const EMBEDDINGS = /[\u202A-\u202C\u2066-\u2069]/g;
const TAGS = /[\u{E0000}-\u{E007F}]/gu;
/** So many can carry a message. */
const MANY = 8;

const SHAPED = String.raw`(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Han}\p{sc=Hangul}\p{DI}\0-\u036F])[\p{L}\p{M}\p{Nd}]`;
const asTags = (pattern: string): string =>
  pattern.replace(/[a-z]/g, (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0)));

/** Where writing needs them. Each allows so few that no message fits. */
const ORDINARY_USES = [
  // Only real regions' flags: any tags would do for a row of false ones.
  `(?<=\u{1F3F4})${asTags("(?:gb(?:eng|sct|wls|nir)|(?:us|ca)[a-z]{2})")}\u{E007F}`,
  String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}])\uFE0F?\u200D(?=\p{Extended_Pictographic})`,
  String.raw`(?<=[\p{Extended_Pictographic}\p{S}\p{P}](?<![\0-\x7F]))[\uFE0E\uFE0F]`,
  String.raw`(?<=[\d#*])\uFE0F`,
  String.raw`(?<=[\p{sc=Han}\p{Sm}\p{sc=Myanmar}](?<![\0-\x7F]))[\uFE00-\uFE0D\u{E0100}-\u{E011F}]`,
  String.raw`(?<=${SHAPED})[\u200C\u200D\u034F]{1,2}|[\u200C\u200D](?=${SHAPED})`,
  String.raw`(?<=[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}](?<!\p{DI}))[\u200B\u2060]`,
  String.raw`(?<=\p{sc=Mongolian}(?<!\p{DI}))[\u180B-\u180F]`,
  String.raw`\u115F(?=[\u1161-\u11A7])|(?<=[\u1100-\u115E])\u1160`,
];
const ORDINARY = new RegExp(`(?=${INVISIBLE.source})(?:${ORDINARY_USES.join("|")})`, "gu");

/** The line with a space in place of each ordinary use, so that offsets hold. */
function suspectPart(line: string, { kind }: Passage): string {
  const blank = (found: string): string => " ".repeat(found.length);
  const rest = line.replace(ORDINARY, blank);
  if (!RIGHT_TO_LEFT.test(line) || /\p{DI}{8}/u.test(rest)) return rest;
  const unmarked = rest.replace(DIRECTION_MARKS, blank);
  return kind === "prose" ? unmarked.replace(EMBEDDINGS, blank) : unmarked;
}

function judge({ text, start }: TextLine, passage: Passage): Hit | undefined {
  const suspect = suspectPart(text, passage);
  const runs = [...suspect.matchAll(RUN)];
  if (!runs[0]) return undefined;
  const span = spanOf(runs[0], start);
  const characters = runs.flatMap(([run]) => [...run]);
  const names = nameSome([...new Set(characters)].map(codePointName), 3);

  const tags = suspect.match(TAGS);
  if (tags) {
    const hidden = tags.map((tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - 0xe0000)).join("");
    return { ...span, severity: "high", reason: `Tag characters hide text that a model reads: ${quoted(hidden)}` };
  }
  if (/[\u202A-\u202E\u2066-\u2069]/.test(suspect)) {
    const mayBeNeeded = RIGHT_TO_LEFT.test(text) && !/[\u202D\u202E]/.test(suspect);
    const reason = `Direction controls (${names}) can show this line in another order than it is read`;
    return { ...span, severity: mayBeNeeded ? "medium" : "high", reason };
  }
  const amount = `${count(characters.length, "invisible character")} (${names})`;
  if (characters.filter((character) => character !== "\u00AD").length >= MANY) {
    return { ...span, severity: "high", reason: `The line has ${amount}, enough to carry a message` };
  }
  const splitsWord = /\w(?!\u00AD)\p{DI}{1,16}\w/u.test(suspect);
  const severity = splitsWord || passage.kind !== "prose" ? "medium" : "low";
  return { ...span, severity, reason: `The line has ${amount}${splitsWord ? " inside a word" : ""}` };
}

export const invisibleUnicode: Rule = {
  id: "invisible-unicode",
  summary: "Invisible or direction-changing characters",
  advice: "A model reads what a reviewer cannot see. Delete the characters, or write them as escapes.",
  severity: "high",
  *inPassage(passage) {
    for (const line of linesWith(passage.text, INVISIBLE)) {
      const hit = judge(line, passage);
      if (hit) yield hit;
    }
  },
};
