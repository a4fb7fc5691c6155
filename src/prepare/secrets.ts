// Values reach a file only on this one explicit request.
import { resolve } from "node:path";
import { type Diagnostic, info, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { MOST_BYTES, readTextIfExists, statIfExists } from "../base/files.js";
import { tryGit } from "../base/git.js";
import { lineOfJsonPath, parseJsonc } from "../base/jsonc.js";
import { isRecord } from "../base/records.js";
import type { Plan } from "./plan.js";
import type { PlanRequest } from "./plan-context.js";

const READABLE_BY_OTHERS = 0o004;

export type Secrets = Record<string, string>;

/** No message quotes the file. */
export function readSecrets(path: string): Secrets {
  const hint = 'It must hold one flat JSON object, such as { "API_KEY": "…" }.';
  const invalid = (message: string, line?: number) => new UserError("SECRETS_INVALID", message, { path, line, hint });
  const text = readTextIfExists(path, MOST_BYTES.handWritten);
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

/** Says of each place that holds values who else could get at it. */
export async function exposedSecrets({ workspace, target }: PlanRequest, plan: Plan): Promise<Diagnostic[]> {
  // Also fails for a file that git tracks, which no ignore rule protects.
  const isIgnored = async (path: string): Promise<boolean> =>
    (await tryGit(["check-ignore", "--quiet", "--", path], { cwd: target.root, env: workspace.env })).ok;
  const diagnostics: Diagnostic[] = [];
  for (const relative of plan.holdingSecrets) {
    const path = resolve(target.root, relative);
    if (!(await isIgnored(relative))) {
      const message = "Values from the secrets file are written here, and it is not git-ignored";
      diagnostics.push(
        warning("SECRETS_NOT_IGNORED", message, { path, hint: "Add it to .gitignore, and do not commit it." }),
      );
    }
    const stats = statIfExists(path);
    if (stats?.isFile() && stats.mode & READABLE_BY_OTHERS && process.platform !== "win32") {
      const message = "Values from the secrets file are written here, and other users can read it";
      diagnostics.push(info("SECRETS_READABLE", message, { path, hint: "Run `chmod 600` on it." }));
    }
  }
  return diagnostics;
}
