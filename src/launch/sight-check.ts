// A host leaves images out unannounced when it believes that its model takes none, and so do some gateways. The model
// then answers all the same. Only something that it can know from an image alone shows that they arrived.
import { randomInt } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";
import type { AgentImage } from "./agent-types.js";

/** Only digits that no other resembles when drawn this coarsely. */
const GLYPHS: Record<string, string[]> = {
  2: [".###.", "#...#", "....#", "...#.", "..#..", ".#...", "#####"],
  3: [".###.", "#...#", "....#", "..##.", "....#", "#...#", ".###."],
  4: ["...#.", "..##.", ".#.#.", "#..#.", "#####", "...#.", "...#."],
  5: ["#####", "#....", "####.", "....#", "....#", "#...#", ".###."],
  7: ["#####", "....#", "...#.", "..#..", "..#..", "..#..", "..#.."],
  9: [".###.", "#...#", "#...#", ".####", "....#", "...#.", ".##.."],
};
const DIGITS_ON_A_CARD = 3;
const PIXELS_TO_A_DOT = 8;
const MARGIN_DOTS = 5;
const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");

function chunk(type: string, data: Uint8Array): Buffer {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  whole.writeUInt32BE(data.length);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

/** A grey-scale PNG. Its title, which no model is shown, repeats the digits for a scripted one. */
export function drawCard(digits: string): Buffer {
  const margin = ".".repeat(MARGIN_DOTS);
  const lines = Array.from({ length: 7 + 2 * MARGIN_DOTS }, (_, y) => {
    const glyphs = [...digits].map((digit) => GLYPHS[digit]?.[y - MARGIN_DOTS] ?? ".....");
    return margin + glyphs.join("..") + margin;
  });
  const rows = lines.flatMap((line) => {
    const row = Buffer.concat([...line].map((dot) => Buffer.alloc(PIXELS_TO_A_DOT, dot === "#" ? 0 : 255)));
    return Array<Buffer>(PIXELS_TO_A_DOT).fill(row);
  });
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(rows[0]?.length ?? 0);
  header.writeUInt32BE(rows.length, 4);
  const unfiltered = Buffer.concat(rows.flatMap((row) => [Buffer.alloc(1), row]));
  return Buffer.concat([
    PNG_SIGNATURE,
    chunk("IHDR", header),
    chunk("tEXt", Buffer.from(`Title\0code ${digits}`)),
    chunk("IDAT", deflateSync(unfiltered)),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

export interface SightCheck {
  /** Those given, between two cards, so that a list which is cut at either end loses one. */
  images: AgentImage[];
  /** The digits of the first card, then those of the last. They must not appear in the prompt. */
  code: string;
}

export function sightCheck(images: AgentImage[]): SightCheck {
  const known = Object.keys(GLYPHS);
  const draw = (): string => Array.from({ length: DIGITS_ON_A_CARD }, () => known[randomInt(known.length)]).join("");
  const card = (digits: string): AgentImage => ({ label: "card", mediaType: "image/png", bytes: drawCard(digits) });
  const [first, last] = [draw(), draw()];
  return { images: [card(first), ...images, card(last)], code: first + last };
}
