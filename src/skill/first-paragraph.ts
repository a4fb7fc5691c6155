import { oneLine, shorten } from "../base/text.js";

const MOST_CHARACTERS = 1024;
const COMMENT = /<!--.*?(-->|$)/gs;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const HEADING = /^#{1,6}\s/;
const UNDERLINE = /^(={3,}|-{3,})\s*$/;
const TABLE_ROW = /^\|/;
const RULE = /^[*_]{3,}\s*$/;
const NOT_PROSE = [HEADING, UNDERLINE, TABLE_ROW, RULE];

/**
 * The first prose of a Markdown text, past headings, comments, tables and code; if it has none, whatever it does have.
 */
export function firstParagraph(body: string): string {
  let paragraph: string[] = [];
  let openFence: string | undefined;
  for (const line of body.replace(COMMENT, "").split("\n")) {
    const fence = FENCE.exec(line)?.[1];
    if (openFence) {
      if (fence?.startsWith(openFence)) openFence = undefined;
    } else if (UNDERLINE.test(line) && paragraph.length <= 1) paragraph = [];
    else if (line.trim() && !fence && !NOT_PROSE.some((mark) => mark.test(line))) paragraph.push(line);
    else if (paragraph.length > 0) break;
    else openFence = fence;
  }
  return shorten(oneLine(paragraph.join(" ")) || oneLine(body.replace(/^#+ /gm, "")), MOST_CHARACTERS);
}
