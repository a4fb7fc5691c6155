import { asJson } from "../../air/answer.js";
import { resolve as resolveCatalog } from "../../air/resolve.js";
import { hasErrors } from "../../base/diagnostics.js";
import type { Handler } from "../command.js";

export const resolve: Handler<{ scope: boolean; lenient?: boolean }> = async ({ workspace, flags }) => {
  const result = await resolveCatalog({ ...workspace, noScope: !flags.scope, lenient: flags.lenient });
  return { json: result, text: asJson(result), failed: hasErrors(result.diagnostics) };
};
