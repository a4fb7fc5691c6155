// Most events bring no news of instruction files. This tells so without loading the parsers that a step needs.
import { dirname } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { ancestors, isInside, realLocation } from "../base/paths.js";
import { instructionFileIn, instructionStamp } from "../context/instruction-file.js";
import { type ContextSession, placesOf } from "../context/session.js";
import type { GivenContext } from "../context/step.js";
import { globalInstructionFile } from "../hosts/context-table.js";

/** False only where `stepContext` would add nothing, after a tool has touched these absolute paths. */
export function mayBeDue(session: ContextSession, given: GivenContext, paths: readonly string[]): boolean {
  const { repositoryRoot } = session;
  const reached = [given.startedIn, ...paths.flatMap((path) => [dirname(path), path])]
    .flatMap((path) => unlessBroken(() => realLocation(path)) ?? [])
    .flatMap((path) => (isInside(repositoryRoot, path) ? ancestors(path, repositoryRoot) : []));
  const found = [...new Set([...given.directories, ...reached])].flatMap((folder) => instructionFileIn(folder) ?? []);
  const ofUser = globalInstructionFile(placesOf(session));
  return (
    [ofUser, ...found].some((path) => !(path in given.files) && instructionStamp(path)) ||
    Object.entries(given.files).some(([path, { stamp }]) => !stamp || stamp !== instructionStamp(path))
  );
}
