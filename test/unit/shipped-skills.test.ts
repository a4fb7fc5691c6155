import { join } from "node:path";
import { expect, test } from "vitest";
import { validate } from "../../src/index.js";
import { CHECKOUT, sandbox } from "../support/sandbox.js";

test.each(["skills", "examples"])("%s passes strict validation without a warning", async (folder) => {
  const result = await validate({ ...sandbox().options, path: join(CHECKOUT, folder), strict: true });
  expect(result).toMatchObject({ valid: true, diagnostics: [] });
});
