import { expect, test } from "vitest";
import { byteSize } from "../../../src/base/text.js";

test.each([
  [0, "0 B"],
  [1023, "1023 B"],
  [1536, "1.5 KiB"],
  [2 ** 20 - 1, "1 MiB"],
  [30_000_000, "28.6 MiB"],
  [2 ** 41, "2048 GiB"],
])("%d bytes are %s", (bytes, text) => {
  expect(byteSize(bytes)).toBe(text);
});
