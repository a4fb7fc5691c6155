import { isOwnCommand, OWN_HOOK_ID } from "./own-hook.js";

export const RUNNER = "kitbag-run.mjs";

const STARTS_RUNNER = /^node .*kitbag-run\.mjs[^ ]*" ([\w.%-]+) [A-Za-z]+ \d+(?:$|;| \|\| )/;

/** What tells the runner which handler to run, in characters that no shell and no host's settings expand. */
export function runnerArguments(id: string, event: string, position: number): string {
  const escaped = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return `${encodeURIComponent(id).replace(/^-|[!'()*~]/g, escaped)} ${event} ${position}`;
}

/**
 * Starts the runner below `folder`, which is JavaScript that may use the variables of `setUp`.
 * Node works the path out, because the shell may be any: the user's own, PowerShell or cmd.
 */
export function startRunner(folder: string, setUp = ""): string {
  return `node -e "${setUp}import(url.pathToFileURL(path.resolve(${folder},'hooks/${RUNNER}')))"`;
}

export function hookIdOf(command: string): string | undefined {
  if (isOwnCommand(command)) return OWN_HOOK_ID;
  const encoded = STARTS_RUNNER.exec(command)?.[1];
  try {
    return encoded && decodeURIComponent(encoded);
  } catch {
    // A stray `%`: kitbag did not write this.
    return undefined;
  }
}
