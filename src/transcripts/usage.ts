import { asWarning, type Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic, unlessBroken } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import type { Workspace } from "../config/workspace.js";
import { hostPlaces } from "../hosts/hosts.js";
import { type Tokens, tokensFrom, totalOf } from "../hosts/tokens.js";
import type { HostUsage, UsageEntry } from "../hosts/usage-support.js";
import { USAGE } from "../hosts/usage-table.js";
import { linesOf, objectOn } from "./lines.js";
import { isOfProject } from "./of-project.js";

/** One request to a model. `time` is in milliseconds since 1970. */
export interface Request {
  host: string;
  time: number;
  tokens: Tokens;
}

/** Some file systems keep times to two seconds, and all lag the clock a little. */
const FILE_TIME_SLACK_MS = 2000;

async function* entriesIn(path: string, { wanted, reader }: HostUsage, since: number): AsyncGenerator<UsageEntry> {
  const stats = statIfExists(path);
  if (!stats?.isFile() || stats.mtimeMs < since - FILE_TIME_SLACK_MS) return;
  const entryOf = reader();
  for await (const text of linesOf(path)) {
    const line = text && wanted.test(text) && objectOn(text);
    const entry = line && entryOf(line);
    if (entry) yield entry;
  }
}

/** A line that was written while the reply still came has only a part of its count. */
function merged(known: Request | undefined, request: Request): Request {
  if (!known) return request;
  const tokens = tokensFrom((kind) => Math.max(known.tokens[kind], request.tokens[kind]));
  return { ...known, time: Math.min(known.time, request.time), tokens };
}

/** Each request that hosts made in this worktree from `since` on, once. What cannot be read is a warning. */
export async function readRequests(
  place: Pick<Workspace, "env" | "folders" | "project">,
  since: number,
): Promise<{ requests: Request[]; diagnostics: Diagnostic[] }> {
  const requests = new Map<string, Request>();
  const diagnostics: Diagnostic[] = [];
  const folders = new Map<string, boolean>();

  function isHere(cwd: string): boolean {
    const here = folders.get(cwd) ?? !!unlessBroken(() => isOfProject(cwd, place.project.repositoryRoot));
    folders.set(cwd, here);
    return here;
  }
  async function orWarn(read: () => Promise<void>): Promise<void> {
    await read().catch((error) => {
      const { message, ...rest } = asWarning(toDiagnostic(error));
      diagnostics.push({ ...rest, code: "TRANSCRIPT_UNREADABLE", message: `Tokens may be missing (${message})` });
    });
  }
  async function readFile(host: string, usage: HostUsage, path: string): Promise<void> {
    for await (const { id, time = "", cwd, tokens } of entriesIn(path, usage, since)) {
      // 0 is what a host writes for its own messages, and behind a provider that reports no usage.
      if (!cwd || !isHere(cwd) || totalOf(tokens) === 0) continue;
      const [key, request] = [`${host} ${id}`, { host, time: Date.parse(time), tokens }];
      if (!Number.isNaN(request.time)) requests.set(key, merged(requests.get(key), request));
    }
  }

  for (const [host, usage] of Object.entries(USAGE)) {
    await orWarn(async () => {
      for (const path of new Set(usage.files(hostPlaces(place)))) await orWarn(() => readFile(host, usage, path));
    });
  }
  return { requests: [...requests.values()].filter(({ time }) => time >= since), diagnostics };
}
