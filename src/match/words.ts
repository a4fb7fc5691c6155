const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be been before but by can could did do does for from had has have
  how i if in into is it its just me my need no not of on or our please s should so some t than that the their them
  then there these they this to us use used using want was we were what when where which who why will with would you
  your`.split(/\s+/),
);

const UNSPACED = "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}ー";
const WORD = new RegExp(`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const LONGEST_WORD = 40;

/** Lower-cased words in order. Scripts that join words without spaces give overlapping pairs of characters. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const run of text.normalize("NFKC").toLowerCase().match(WORD) ?? []) {
    if (run.length > 2 && STARTS_UNSPACED.test(run)) {
      for (let start = 0; start + 1 < run.length; start++) words.push(run.slice(start, start + 2));
    } else if (run.length <= LONGEST_WORD) words.push(run);
  }
  return words;
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word);
}
