import { stemmer } from "stemmer";
import { ALIASES, EDITING_WORDS, EVERYDAY_WORDS, NO_FORMS, STOP_WORDS } from "./vocabulary.js";

// Ranges of code points, because a class such as \p{L} takes milliseconds to compile, and every prompt would pay.
const SPACED = "a-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0963\u0966-\u1fff";
const RUN = new RegExp(`[${SPACED}]+|[ぁ-ゖ]+|[ァ-ヺー]+|[々\u3400-\u9fff]+|[가-힣]+`, "g");
const FIRST_UNSPACED = 0x3000;
const FIRST_HAN = 0x3400;
export const LONGEST_WORD = 40;

// Korean joins particles, and the verb "to do" with its endings, to the noun that carries the meaning.
const KOREAN_VERB = "[하해했합할한함되된됩돼][줘주세요고는기여니다려면서어야까게지싶라나줄래]{0,6}";
const KOREAN_PARTICLE = "에서|으로|에게|까지|부터|입니다|[이가의에로와과도]";
const KOREAN_ENDING = new RegExp(`(?<=..)(?:${KOREAN_VERB}|(?:${KOREAN_PARTICLE})[는도의]?)$|(?<=.)[을를은는]$`);

const SYMBOL_NAME = /\b(?:c\+\+|[cf]#|a\/b\b)|\.(?<=(?:^|[^a-z0-9]|asp|vb)\.)net\b/g;

/** One form and case for each letter, and letters for names such as C++. */
function fold(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(SYMBOL_NAME, (name) => ` ${ALIASES.get(name)} `);
}

const JAPANESE_PARTICLE = /^[をにはがのでとも]|[をにはがのでとも]$/g;
const SHORTEST_HIRAGANA_WORD = 3;
const CHINESE_GRAMMAR = /请?帮我|^请|一下|[一这那几]个|[怎什]么样?|如何|应该|(?<!目)的|[我你把这吗呢吧]/;

function characterPairs(run: string): string[] {
  return run.length === 1 ? [run] : Array.from(run.slice(1), (second, at) => run[at] + second);
}

/** Where a script does not part its words, overlapping pairs of characters stand in for them. */
function unspacedWords(run: string): string[] {
  if (run >= "가") return characterPairs(run.replace(KOREAN_ENDING, ""));
  if (run < "ぁ" || run >= "ァ") return run.split(CHINESE_GRAMMAR).flatMap(characterPairs);
  // Most hiragana is grammar.
  const word = run.replace(JAPANESE_PARTICLE, "");
  return word.length >= SHORTEST_HIRAGANA_WORD ? [word] : [];
}

/** Lower-cased words in order. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const run of fold(text).match(RUN) ?? []) {
    if (run.charCodeAt(0) >= FIRST_UNSPACED) for (const word of unspacedWords(run)) words.push(word);
    else if (run.length <= LONGEST_WORD) words.push(run);
  }
  return words;
}

/** In Chinese characters and in Hangul, unlike in kana, a pair is often a whole word. */
export function isHanOrHangul(word: string): boolean {
  return word.charCodeAt(0) >= FIRST_HAN;
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}

/** What the forms and spellings of a word have in common. */
export function stemOf(word: string): string {
  if (word.charCodeAt(0) >= FIRST_UNSPACED) return word;
  const unaccented = /[^!-~]/.test(word) ? word.normalize("NFD").replace(/[\u0300-\u036f]/g, "") : word;
  const plain = (ALIASES.get(word) ?? unaccented)
    .replace(/(?<=...[iy])s(?=e[dsr]?$|ing$|ations?$)/, "z")
    .replace(/(?<=...)our(?=s?$)/, "or");
  // Porter's rules alone part "deploy" from "deployment".
  return stemmer(plain).replace(/y$/, "i");
}

function formsOf(word: string): string[] {
  const bare = word.replace(/(?<=..)(?:s|ed|ing)$/, "");
  return bare === word || NO_FORMS.has(word) ? [word] : [word, bare, `${bare}e`];
}

export function isEditingWord(word: string): boolean {
  return formsOf(word).some((form) => EDITING_WORDS.has(form));
}

/** Whether the word could stand in a request about anything. So can numbers and lone letters. */
export function isEveryday(word: string): boolean {
  const isListed = (form: string): boolean => EVERYDAY_WORDS.has(form) || EDITING_WORDS.has(form) || isStopWord(form);
  return formsOf(word).some(isListed) || /^(?:\d+|[a-z])$/.test(word);
}
