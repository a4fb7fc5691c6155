import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ancestors } from "../../base/paths.js";
import type { Template } from "../../portable/template.js";

/** Says in a hook's delivered folder what to run. It arrives last and leaves first. */
export const HOOK_SPEC_FILE = ".kitbag-hook.json";
export const HOOK_SPEC_VERSION = 1;

export interface HandlerSpec {
  /** Claude Code's name for it. */
  event: string;
  matcher?: string;
  /** Shell text, in which the hook's own files are named through `$CLAUDE_PLUGIN_ROOT`. */
  command: string;
  args: Template[];
  env: Record<string, Template>;
  timeoutSeconds: number;
}

export interface Handler extends HandlerSpec {
  id: string;
  folder: string;
}

/** Throws when the file is missing, damaged or from a newer kitbag. */
export function readHandlers(hooksFolder: string, id: string): Handler[] {
  const folder = join(hooksFolder, id);
  const file = join(folder, HOOK_SPEC_FILE);
  try {
    const { version, handlers } = JSON.parse(new TextDecoder().decode(readFileSync(file)));
    if (version !== HOOK_SPEC_VERSION) throw new Error(`its version is ${version}, not ${HOOK_SPEC_VERSION}`);
    return handlers.map((handler: HandlerSpec) => ({ ...handler, id, folder }));
  } catch (cause) {
    throw new Error(`cannot read ${file} (${messageOf(cause)}). Run \`kitbag prepare\`.`, { cause });
  }
}

/** The handlers of every delivered hook. A hook that cannot be read is reported, and costs no other. */
export function findHandlers(hooksFolder: string, report: (problem: string) => void): Handler[] {
  // A folder whose name starts with a dot is still being written.
  const ids = existsSync(hooksFolder) ? readdirSync(hooksFolder).filter((name) => !name.startsWith(".")) : [];
  return ids.sort().flatMap((id) => {
    try {
      return existsSync(join(hooksFolder, id, HOOK_SPEC_FILE)) ? readHandlers(hooksFolder, id) : [];
    } catch (error) {
      report(problemOf(id, `did not run: ${messageOf(error)}`));
      return [];
    }
  });
}

/** The folder at or above `cwd` that holds these hooks at `path`. For the user's own hooks it is `cwd`. */
export function projectOf(cwd: string, path: string, hooksFolder: string): string {
  const isSame = (a: string, b: string): boolean => [a, b].every(existsSync) && realpathSync(a) === realpathSync(b);
  const root = ancestors(cwd).find((folder) => isSame(join(folder, path), hooksFolder));
  return root && !isSame(root, homedir()) ? root : cwd;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function problemOf(id: string, clause: string): string {
  return `kitbag: hook ${id} ${clause}`;
}
