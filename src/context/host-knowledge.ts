import { unlessBroken } from "../base/errors.js";
import { leadsOutside } from "../base/files.js";
import { ancestors, isInside } from "../base/paths.js";
import { CONTEXT_RULES } from "../hosts/context-table.js";
import { isRepositoryFile, settingsReader } from "../hosts/read-settings.js";
import type { GatheredFile } from "./gather.js";
import { tryInstructionFile, withImports } from "./instruction-file.js";
import { type ContextSession, placesOf } from "./session.js";

/** Whether the host shows its model a file's text by itself. Going by text covers links and copies alike. */
interface HostKnowledge {
  /** `tool` is the one that has just touched the file's directory, if any has. */
  reads(file: GatheredFile, tool: string | undefined): boolean;
  /** For a file that the host read before it changed. */
  rereads(file: GatheredFile): boolean;
}

export function hostKnowledge(session: ContextSession, startedIn: string): HostKnowledge | undefined {
  const rules = CONTEXT_RULES[session.host ?? ""];
  if (!rules) return undefined;
  const places = placesOf(session);
  const [, ...above] = ancestors(startedIn, session.repositoryRoot);
  // A broken settings file is the host's to report.
  const reading = rules({ places, directories: [startedIn, ...above], read: settingsReader(places, []) });

  /** The host may follow an untrusted repository's link or import out of it, but kitbag does not. */
  const mayOpen = (head: string, path: string): boolean =>
    !isRepositoryFile(places, head) ||
    unlessBroken(() => leadsOutside(session.repositoryRoot, path)) === false ||
    session.isTrusted();
  const textsOf = (paths: string[]): string[] =>
    paths
      .flatMap((path) =>
        withImports(path, session.home, (next) =>
          (next === path || reading.follows(path, next)) && mayOpen(path, next) ? tryInstructionFile(next) : undefined,
        ),
      )
      .map(({ text }) => text);
  const deeper = ({ directory }: GatheredFile, tool: string | undefined): string[] =>
    tool && directory && directory !== startedIn && isInside(startedIn, directory)
      ? reading.onTouch(directory, tool)
      : [];
  const atStart = textsOf(reading.atStart);

  return {
    reads: (file, tool) => [...atStart, ...textsOf(deeper(file, tool))].includes(file.text),
    rereads: (file) =>
      textsOf([...reading.atStart, ...deeper(file, "Read")].filter(reading.rereads)).includes(file.text),
  };
}
