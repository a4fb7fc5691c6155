// What kitbag has told one conversation. A host runs hooks side by side, and may run the same one twice.
import { accessSync, constants, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isSystemError } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { isPrivateFolder } from "../base/private-folder.js";
import type { GivenContext } from "../context/step.js";
import type { Place } from "../disclosure/place.js";

const FORMAT = 1;
/** A writer holds the lock for one read and one rename, so one this old was killed. */
const ABANDONED_MS = 3000;

export interface Start {
  source: string;
  time: number;
}

/** It holds ids and paths, and never a prompt or a file's text. */
export interface Memory {
  /** The last start that each of the two replies answered. */
  announced?: Start;
  briefed?: Start;
  context?: GivenContext;
  /** The skills that were hinted at or used. */
  known?: string[];
  /** By skill, the event at which its native use was last journalled. */
  journalled?: Record<string, string>;
  /** Set once it has dispatched a brief that could not take the pointer. */
  sealsBriefs?: true;
}

export interface Conversation {
  read(): Memory;
  /**
   * Stores the fields that `decide` changes, and gives its result. If another hook got in first, it decides again,
   * so of two hooks that would say the same, one does.
   */
  update<T>(decide: (memory: Memory) => { change?: Memory; result: T }): Promise<T>;
  /** Where it is kept, beside all others. */
  folder?: string;
}

function usable(folder: string, { isShared = false } = {}): string | undefined {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return !isShared || isPrivateFolder(folder) ? folder : undefined;
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

function textOf(file: string): string {
  return lstatIfExists(file) ? readFileSync(file, "utf8") : "";
}

/** A damaged or newer file costs only that something is said again. */
function memoryIn(text: string): Memory {
  try {
    const { format, memory } = JSON.parse(text || "{}");
    return format === FORMAT ? { ...memory } : {};
  } catch {
    return {};
  }
}

/** The next version is written under a name that only one hook can make, and renaming it gives that name up. */
async function replace(file: string, before: string, after: string): Promise<boolean> {
  const next = `${file}.next`;
  try {
    writeFileSync(next, after, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (!isSystemError(error, "EEXIST")) throw error;
    const made = lstatIfExists(next)?.mtimeMs;
    if (made !== undefined && Math.abs(Date.now() - made) > ABANDONED_MS) rmSync(next, { force: true });
    await new Promise((resolve) => setTimeout(resolve, 5));
    return false;
  }
  const isUnchanged = textOf(file) === before;
  if (isUnchanged) renameSync(next, file);
  else rmSync(next);
  return isUnchanged;
}

/** Without an id, or any folder to write in, each event is a conversation of its own. */
export function openConversation(id: string | undefined, { folders, env }: Place): Conversation {
  const temporary = join(env.TMPDIR || env.TEMP || "/tmp", `kitbag-conversations-${process.getuid?.() ?? "user"}`);
  const folder = id && (usable(join(folders.state, "conversations")) ?? usable(temporary, { isShared: true }));
  if (!id || !folder) return { read: () => ({}), update: async (decide) => decide({}).result };

  const file = join(folder, `${id.replace(/[^\w-]/g, "_").slice(-200)}.json`);
  return {
    read: () => memoryIn(textOf(file)),
    async update(decide) {
      for (;;) {
        const before = textOf(file);
        const memory = memoryIn(before);
        const { change, result } = decide(memory);
        const after = change && JSON.stringify({ format: FORMAT, memory: { ...memory, ...change } });
        if (!after || (await replace(file, before, after))) return result;
      }
    },
    folder,
  };
}
