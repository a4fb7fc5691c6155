import { compareText } from "../../base/text.js";
import type { PluginParts } from "../../plugins/plugin-parts.js";
import type { Hook, Server } from "../../portable/artifact.js";
import type { WantedFiles } from "../../portable/files.js";
import { filesOf, previewHook, previewServer } from "../part-preview.js";
import type { PartChange, PartChanges } from "./types.js";

function differingFiles(before: WantedFiles, after: WantedFiles): string[] {
  const differs = (path: string): boolean => {
    const [old, now] = [before.get(path), after.get(path)];
    return old?.hash !== now?.hash || old?.executable !== now?.executable;
  };
  return [...new Set([...before.keys(), ...after.keys()])].filter(differs).sort();
}

function changesOf<Part extends Hook | Server, Preview extends { id: string }>(
  before: Part[],
  after: Part[],
  preview: (part: Part) => Preview,
): PartChange<Preview>[] {
  const old = new Map(before.map((part) => [part.id, part]));
  const remaining = new Set(after.map(({ id }) => id));
  const definition = (part: Part): string => JSON.stringify({ ...part, files: undefined });
  const changed = after.flatMap((part): PartChange<Preview>[] => {
    const earlier = old.get(part.id);
    if (!earlier) return [{ ...preview(part), change: "added", changedFiles: [] }];
    // A command may read any file that comes with it, so each of them counts as its code.
    const changedFiles = differingFiles(filesOf(earlier), filesOf(part));
    const isSame = changedFiles.length === 0 && definition(earlier) === definition(part);
    return isSame ? [] : [{ ...preview(part), change: "changed", changedFiles }];
  });
  const removed = before
    .filter(({ id }) => !remaining.has(id))
    .map((part): PartChange<Preview> => ({ ...preview(part), change: "removed", changedFiles: [] }));
  return [...changed, ...removed].sort((a, b) => compareText(a.id, b.id));
}

/** How the hooks and servers of a package differ between two commits, sorted by id. */
export function partChanges(before: PluginParts, after: PluginParts): PartChanges {
  return {
    hooks: changesOf(before.hooks, after.hooks, previewHook),
    servers: changesOf(before.servers, after.servers, previewServer),
  };
}
