import { UsageError } from "../../base/errors.js";
import { shellWord } from "../../base/text.js";
import { openWorkspace } from "../../config/workspace.js";
import { checkFrontend } from "../../frontend/check/check.js";
import { frontendSarif } from "../../frontend/check/sarif.js";
import type { Handler } from "../command.js";
import { describeFrontendCheck } from "../describe/frontend-check.js";
import { type FormatFlags, outputFormat } from "../output-format.js";
import { workflowBase } from "../workflow-base.js";

interface CheckFlags extends FormatFlags {
  all?: boolean;
  path?: string[];
  base?: string;
  full?: boolean;
}

export const check: Handler<CheckFlags> = async ({ workspace: options, args, flags }) => {
  if (args.length > 0) {
    const hint = `Try: kitbag frontend check --path ${args.map(shellWord).join(" ")}`;
    throw new UsageError("USAGE", "Paths come after --path", { hint });
  }
  const { all, path: paths, full = false } = flags;
  const format = outputFormat(flags);
  const workspace = openWorkspace(options);
  const base = flags.base ?? (all || paths ? undefined : await workflowBase(options));
  const result = await checkFrontend(workspace, { all, paths, base });
  return {
    json: result,
    text:
      format === "sarif"
        ? [JSON.stringify(frontendSarif(result), null, 2)]
        : describeFrontendCheck(result, { cwd: workspace.cwd, full }),
    failed: result.verdict !== "passed",
    listsAll: full,
  };
};
