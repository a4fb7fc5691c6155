// Skills for the speed benchmark. Each is `{ id, files }`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

const VOCABULARY = 60_000;
const MEDIAN_BODY_BYTES = 7000;
const LONGEST_BODY_BYTES = 40_000;
const COMMONEST = `the to and a of for in is with or you that use if on it this be not from when by as are an
  your can will at do into then each should all no any has before what`.split(/\s+/);
const SYLLABLES = [..."bcdfghklmnprstvz"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));

function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state + 1) / (2 ** 32 + 1);
  };
}

function spell(number) {
  const rest = Math.floor(number / SYLLABLES.length);
  return (rest > 0 ? spell(rest) : "") + SYLLABLES[number % SYLLABLES.length];
}

/**
 * The same made-up skills every time, shaped like public ones: words follow Zipf's law, each skill has a topic, and
 * bodies of log-normal size mix prose with code. A third have references, and a tenth a script.
 */
export function* generatedSkills(count) {
  const random = seeded(1);
  const words = Array.from({ length: VOCABULARY }, (_, rank) => COMMONEST[rank] ?? spell(rank * 97 + 6400));
  const common = () => words[Math.floor(VOCABULARY ** random()) - 1];
  for (let number = 0; number < count; number++) {
    const topic = Array.from({ length: 30 }, () => words[Math.floor(random() * VOCABULARY)]);
    const word = () => (random() < 0.2 ? topic[Math.floor(random() ** 2 * topic.length)] : common());
    const sentence = (length) => `${Array.from({ length }, word).join(" ")}.`;
    const normal = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
    const size = Math.min(MEDIAN_BODY_BYTES * Math.exp(0.65 * normal), LONGEST_BODY_BYTES);
    let body = "";
    while (body.length < size) {
      const code = Array.from({ length: 4 }, () => `  ${word()}.${word()}("${word()}");`);
      body += [`## ${sentence(3)}`, "", sentence(18), "", `- ${sentence(9)}`, "", "```js", ...code, "```", "\n"].join(
        "\n",
      );
    }
    const id = `${topic[0]}-${topic[1]}-${number}`;
    const description = `${topic.slice(0, 6).join(" ")} ${sentence(12)} Use when ${sentence(20)}`;
    const files = { "SKILL.md": `---\nname: ${id}\ndescription: ${description}\n---\n\n${body}` };
    if (number % 3 === 0) for (const name of ["a", "b", "c"]) files[`references/${name}.md`] = sentence(200);
    if (number % 10 === 0) files["scripts/run.sh"] = `echo ${word()}\n`;
    yield { id, files };
  }
}

/** The corpus's SKILL.md files, repeated under new ids until there are enough. */
export function* corpusSkills(folder, count) {
  const lines = gunzipSync(readFileSync(join(folder, "skills.jsonl.gz")))
    .toString()
    .trim()
    .split("\n");
  for (let number = 0; number < count; number++) {
    const { id, text } = JSON.parse(lines[number % lines.length]);
    yield { id: number < lines.length ? id : `${id}-copy-${number}`, files: { "SKILL.md": text } };
  }
}
