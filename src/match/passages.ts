import { oneLine } from "../base/text.js";
import type { Manifest } from "../skill/manifest.js";
import { isExcludingTitle, type Sorted, sortDescription, withoutExclusions } from "./exclusions.js";

export type MatchDocument = Pick<
  Manifest,
  "id" | "otherIds" | "name" | "description" | "instructions" | "triggers" | "phases" | "metadata"
> & { examples?: string };

/** The text that speaks for a skill, by where it stands. */
type Passages = Record<"name" | "description" | "keywords" | "examples" | "headings" | "prose" | "code", string>;

const KEYWORD_KEY = /(?:^|\.)(?:tags|keywords|triggers|when.to.use|use.cases)$/i;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^#{1,6}(?= )/;
const LEAD_IN = /:\*{0,2}\s?$/;
const LIST_ITEM = /^(?:\s|[-*+] |\d+[.)] |\||$)/;

function bodyPassages(instructions: string): Pick<Passages, "headings" | "prose" | "code"> {
  const [headings, prose, code]: [string[], string[], string[]] = [[], [], []];
  let fence: string | undefined;
  let excludedLevel: number | undefined;
  let inExcludedList = false;
  for (const line of instructions.split("\n")) {
    const mark = FENCE.exec(line)?.[1];
    if (fence || mark) {
      if (excludedLevel === undefined) code.push(line);
      fence = fence && mark?.startsWith(fence) ? undefined : (fence ?? mark);
      continue;
    }
    const level = HEADING.exec(line)?.[0].length;
    if (level && level <= (excludedLevel ?? level)) {
      // The title of the whole skill is no section to leave out.
      excludedLevel = level > 1 && isExcludingTitle(line) ? level : undefined;
    }
    inExcludedList &&= LIST_ITEM.test(line);
    if (excludedLevel !== undefined || inExcludedList) continue;
    inExcludedList = !level && LEAD_IN.test(line) && isExcludingTitle(line);
    (level ? headings : prose).push(withoutExclusions(line));
  }
  return { headings: headings.join("\n"), prose: prose.join("\n"), code: code.join("\n") };
}

export function passagesOf({
  id,
  name,
  description,
  instructions,
  metadata,
  examples = "",
}: MatchDocument): Passages & Pick<Sorted, "excluded"> {
  const keywords = Object.entries(metadata).flatMap(([key, value]) => (KEYWORD_KEY.test(key) ? value : []));
  const { kept, excluded } = sortDescription(oneLine(description));
  return {
    excluded,
    examples,
    name: name === id ? id : `${id} ${name}`,
    description: kept,
    keywords: keywords.map((text) => withoutExclusions(oneLine(text))).join("\n"),
    ...bodyPassages(instructions),
  };
}
