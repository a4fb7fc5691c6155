import { dirname, resolve } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { ancestors, isInside, realLocation } from "../base/paths.js";
import { stampOfText } from "../base/stamp.js";
import { globalInstructionFile } from "../hosts/context-table.js";
import { type Notice, type Section, sectionsWithin } from "./context-text.js";
import { type GatheredFile, gather } from "./gather.js";
import { hostKnowledge } from "./host-knowledge.js";
import { instructionFileIn, instructionStamp, saysSomething } from "./instruction-file.js";
import { type ContextSession, placesOf } from "./session.js";

/** Claude Code and Codex cut what a hook says near 10,000 bytes. */
export const HOOK_ROOM_BYTES = 9000;

/** The model's copy of a file. */
interface Copy {
  from: "host" | "kitbag";
  digest: number;
}

/** What a conversation has been given. It is plain JSON, and holds no file's content. */
export interface GivenContext {
  /** The first working directory, from which the host's own reading goes. */
  startedIn: string;
  /** Those that were reached and had a file. */
  directories: string[];
  /** By path. One that waits for room has no `stamp`, and one that was never shown no `copy`. */
  files: Record<string, { stamp?: string; copy?: Copy }>;
}

export interface Touch {
  /** Files or folders, from the working directory. */
  paths?: readonly string[];
  /** The tool that touched them, by Claude Code's name for it. Default: `Read`. */
  tool?: string;
  /** The most that `text` may take. What finds no room comes with a later step. Default: `HOOK_ROOM_BYTES`. */
  roomBytes?: number;
}

interface ContextStep {
  /** Empty when there is nothing to add. */
  text: string;
  sections: Section[];
  /** The very object that was passed in, when nothing has changed. */
  given: GivenContext;
  diagnostics: Diagnostic[];
}

/** From the repository's root down to the path. None for a path outside it. */
export function directoriesTo(path: string, { cwd, repositoryRoot }: ContextSession): string[] {
  const typed = resolve(cwd, path);
  const directory = unlessBroken(() => realLocation(statIfExists(typed)?.isDirectory() ? typed : dirname(typed)));
  return directory && isInside(repositoryRoot, directory) ? ancestors(directory, repositoryRoot).reverse() : [];
}

function isUpToDate({ files }: GivenContext, heads: string[]): boolean {
  return (
    heads.every((path) => path in files) &&
    Object.entries(files).every(([path, { stamp }]) => stamp && stamp === instructionStamp(path))
  );
}

/** For the files that the model has a copy of, and that no longer apply. */
function withdrawals({ files }: GivenContext, shown: GatheredFile[]): Notice[] {
  return Object.entries(files).flatMap(([path, { copy }]) => {
    if (!copy || shown.some((file) => file.path === path)) return [];
    const isGone = !instructionStamp(path);
    return isGone || copy.from === "kitbag" ? [{ path, isGone }] : [];
  });
}

/**
 * What a conversation lacks of its instruction files, after a tool has touched some paths or, with none, at any time.
 * `before` is undefined at its start. It writes nothing, and with nothing to add it opens no file.
 */
export function stepContext(
  session: ContextSession,
  before: GivenContext | undefined,
  { paths = [], tool = "Read", roomBytes = HOOK_ROOM_BYTES }: Touch = {},
): ContextStep {
  const { repositoryRoot } = session;
  const earlier = before ?? { startedIn: session.cwd, directories: [], files: {} };
  const nothing = { text: "", sections: [], given: earlier, diagnostics: [] };
  // A shell that has moved to another repository must not have this one's files judged by that one's trust.
  if (!isInside(repositoryRoot, earlier.startedIn)) return nothing;

  const touched = paths.flatMap((path) => directoriesTo(path, session));
  const directories = new Set([...directoriesTo(earlier.startedIn, session), ...earlier.directories, ...touched]);
  const found = [...directories].flatMap((directory) => instructionFileIn(directory) ?? []);
  const globalFile = globalInstructionFile(placesOf(session));
  const heads = instructionStamp(globalFile) ? [globalFile, ...found] : found;
  if (isUpToDate(earlier, heads)) return nothing;

  const { files, stamps, diagnostics } = gather(session, heads, globalFile);
  const host = hostKnowledge(session, earlier.startedIn);
  const given: GivenContext = {
    startedIn: earlier.startedIn,
    directories: [...new Set([...earlier.directories, ...found.map(dirname)])],
    files: Object.fromEntries([...stamps].map(([path, stamp]) => [path, { stamp }])),
  };
  const record = (path: string, copy: Copy | undefined): void => {
    given.files[path] = { stamp: stamps.get(path), copy };
  };

  const shown = files.filter(saysSomething);
  const notices = withdrawals(earlier, shown);
  const isLeftToHost = (file: GatheredFile, copy: Copy | undefined): boolean => {
    const { directory = repositoryRoot } = file;
    if (!host || copy?.from === "kitbag") return false;
    const hasMissedTheStart = before !== undefined && isInside(directory, earlier.startedIn);
    if (copy || hasMissedTheStart) return host.rereads(file);
    return host.reads(file, touched.includes(directory) ? tool : undefined);
  };
  for (const file of shown) {
    const { path } = file;
    const [copy, digest] = [earlier.files[path]?.copy, stampOfText(file.text)];
    if (copy?.digest === digest) record(path, copy);
    else if (isLeftToHost(file, copy)) record(path, { from: "host", digest });
    else notices.push({ path, file, replaces: copy !== undefined });
  }

  const sections = sectionsWithin(notices, repositoryRoot, roomBytes);
  for (const [at, { path, file }] of notices.entries()) {
    if (at >= sections.length) given.files[path] = { copy: earlier.files[path]?.copy };
    else if (file) record(path, { from: "kitbag", digest: stampOfText(file.text) });
  }
  return { text: sections.map(({ text }) => text).join("\n"), sections, given, diagnostics };
}
