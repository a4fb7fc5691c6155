// Values reach a file only on this one explicit request.
import { resolve } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { readTextIfExists } from "../base/files.js";
import { tryGit } from "../base/git.js";
import { lineOfJsonPath, parseJsonc } from "../base/jsonc.js";
import { isRecord } from "../base/records.js";
import type { Plan } from "./plan.js";
import type { PlanRequest } from "./plan-context.js";

export type Secrets = Record<string, string>;

/** No message quotes the file. */
export function readSecrets(path: string): Secrets {
  const hint = 'It must hold one flat JSON object, such as { "API_KEY": "…" }.';
  const invalid = (message: string, line?: number) => new UserError("SECRETS_INVALID", message, { path, line, hint });
  const text = readTextIfExists(path);
  if (text === undefined)
    throw new UserError("SECRETS_MISSING", "There is no such secrets file", { path, hint: "Check the path." });
  let data: unknown;
  try {
    data = parseJsonc(text, path);
  } catch (error) {
    throw error instanceof UserError ? invalid("The secrets file is not valid JSON", error.line) : error;
  }
  if (!isRecord(data)) throw invalid("The secrets file holds no JSON object");
  const wrong = Object.keys(data).find((name) => typeof data[name] !== "string");
  if (wrong !== undefined) throw invalid(`The value of ${wrong} must be in quotes`, lineOfJsonPath(text, [wrong]));
  return data as Secrets;
}

/** One for each settings file and folder that holds values, unless git ignores it. */
export async function exposedSecrets({ workspace, target }: PlanRequest, plan: Plan): Promise<Diagnostic[]> {
  const diagnostics: Diagnostic[] = [];
  for (const path of plan.holdingSecrets) {
    // Also fails for a file that git tracks, which no ignore rule protects.
    const { ok } = await tryGit(["check-ignore", "--quiet", "--", path], { cwd: target.root, env: workspace.env });
    const details = { path: resolve(target.root, path), hint: "Add it to .gitignore, and do not commit it." };
    if (!ok)
      diagnostics.push(
        warning(
          "SECRETS_NOT_IGNORED",
          "Values from the secrets file are written here, and it is not git-ignored",
          details,
        ),
      );
  }
  return diagnostics;
}
