import { stemmer } from "stemmer";
import { ALIASES, EVERYDAY_WORDS, STOP_WORDS } from "./vocabulary.js";

// Ranges of code points, because a class such as \p{L} takes milliseconds to compile, and every prompt would pay.
const SPACED = "a-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u0963\u0966-\u1fff";
const RUN = new RegExp(`[${SPACED}]+|[ぁ-ゖ]+|[ァ-ヺー]+|[々\u3400-\u9fff]+|[가-힣]+`, "g");
const FIRST_UNSPACED = 0x3000;
const LONGEST_WORD = 40;

// Korean joins particles, and the verb "to do" with its endings, to the noun that carries the meaning.
const KOREAN_VERB = "[하해했합할한함되된됩돼][줘주세요고는기여니다려면서어야까게지싶라나줄래]{0,6}";
const KOREAN_PARTICLE = "에서|으로|에게|까지|부터|입니다|[이가의에로와과도]";
const KOREAN_ENDING = new RegExp(`(?<=..)(?:${KOREAN_VERB}|(?:${KOREAN_PARTICLE})[는도의]?)$|(?<=.)[을를은는]$`);

const SYMBOL_NAME = /\b(?:c\+\+|[cf]#|a\/b\b)|\.(?<=(?:^|[^a-z0-9]|asp|vb)\.)net\b/g;

/** One form and case for each letter, and letters for names such as C++. */
export function fold(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(SYMBOL_NAME, (name) => ` ${ALIASES.get(name)} `);
}

/** Lower-cased words in order. Chinese, Japanese and Korean give overlapping pairs of characters. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const run of fold(text).match(RUN) ?? []) {
    if (run.charCodeAt(0) < FIRST_UNSPACED) {
      if (run.length <= LONGEST_WORD) words.push(run);
      continue;
    }
    const characters = run >= "가" ? run.replace(KOREAN_ENDING, "") : run;
    for (let start = 0; start < Math.max(characters.length - 1, 1); start++) {
      words.push(characters.slice(start, start + 2));
    }
  }
  return words;
}

export function isStopWord(word: string): boolean {
  // One hiragana between other scripts is a particle.
  return STOP_WORDS.has(word) || (word.length === 1 && word >= "ぁ" && word <= "ゖ");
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

/** Whether the word could stand in a request about anything. So can numbers, lone letters and Japanese grammar. */
export function isEveryday(word: string): boolean {
  const bare = word.replace(/(?:s|ed|ing)$/, "");
  const forms = bare === word ? [word] : [word, bare, `${bare}e`];
  return forms.some((form) => EVERYDAY_WORDS.has(form)) || /^(?:\d+|[a-z]|[ぁ-ゖ]+)$/.test(word);
}
