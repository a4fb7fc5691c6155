import { inflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { drawCard, sightCheck } from "../../../src/launch/sight-check.js";

/** One character for each square of eight pixels, without the margin. */
function picture(png) {
  const [width, height, data] = [png.readUInt32BE(16), png.readUInt32BE(20), png.indexOf("IDAT")];
  const pixels = inflateSync(png.subarray(data + 4, data + 4 + png.readUInt32BE(data - 4)));
  expect(pixels).toHaveLength((width + 1) * height);
  const row = (y) => Array.from({ length: width / 8 }, (_, x) => (pixels[8 * y * (width + 1) + 1 + 8 * x] ? " " : "#"));
  return Array.from({ length: height / 8 }, (_, y) => row(y).slice(5, -5).join("")).slice(5, -5);
}

test("a card's pixels show its digits", () => {
  expect(picture(drawCard("234579"))).toEqual([
    " ###    ###      #   #####  #####   ### ",
    "#   #  #   #    ##   #          #  #   #",
    "    #      #   # #   ####      #   #   #",
    "   #     ##   #  #       #    #     ####",
    "  #        #  #####      #    #        #",
    " #     #   #     #   #   #    #       # ",
    "#####   ###      #    ###     #     ##  ",
  ]);
});

test("the code is split over the first image and the last, and is drawn anew each time", () => {
  const shot = { label: "a", mediaType: "image/jpeg", bytes: Buffer.from("a") };
  const { images, code } = sightCheck([shot]);
  expect(images.map(({ bytes }) => bytes)).toEqual([drawCard(code.slice(0, 3)), shot.bytes, drawCard(code.slice(3))]);
  expect(new Set(Array.from({ length: 10 }, () => sightCheck([]).code)).size).toBeGreaterThan(5);
});
