import { expect, test } from "vitest";
import { parseToml } from "../../../src/base/toml.js";

test("a BOM, CRLF and 64-bit integers are read", () => {
  expect(parseToml("\uFEFFa = 1 # one\r\n[t]\r\nb = 9223372036854775807\r\n", "f")).toEqual({
    a: 1,
    t: { b: 9223372036854775807n },
  });
});

test("a broken file is reported in one line that does not quote it", () => {
  expect(() => parseToml('token = "secret"\ntoken = 2\n', "f")).toThrow(
    expect.objectContaining({
      code: "TOML_INVALID",
      message: "Not valid TOML: trying to redefine an already defined table or value",
      path: "f",
      line: 2,
      hint: expect.any(String),
    }),
  );
});

test("a no-break space, which no editor shows, is named", () => {
  expect(() => parseToml("a = 1\nb =\u00a02\n", "f")).toThrow("the line has a no-break space");
});
