import { isSystemError, UserError, unlessBroken } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { compareText } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { HOSTS, hostPlaces, hostsNamed } from "../hosts/hosts.js";
import type { HostTranscripts, SessionFile } from "../hosts/transcript-support.js";
import { TRANSCRIPTS } from "../hosts/transcript-table.js";
import { EXPORT_HINT } from "./format.js";
import { openingOf } from "./lines.js";
import { isOfProject } from "./of-project.js";
import { readConversation } from "./read.js";
import type { Conversation } from "./types.js";

interface Candidate extends SessionFile {
  format: HostTranscripts;
  modifiedMs: number;
}

async function conversationHere(candidate: Candidate, workspace: Workspace): Promise<Conversation | undefined> {
  const isHere = (cwd?: string): boolean => !!cwd && !!unlessBroken(() => isOfProject(cwd, workspace.project.root));
  if (candidate.cwd && !isHere(candidate.cwd)) return undefined;
  const opening = await openingOf(candidate.path, candidate.format).catch((error) => {
    // Removed since it was listed, or another user's: nothing says that it is of this project.
    if (!isSystemError(error)) throw error;
  });
  if (!opening || opening.delegate || !isHere(candidate.cwd ?? opening.cwd)) return undefined;
  const conversation = await readConversation(candidate.path, workspace);
  const kinds = new Set(conversation.steps.map(({ kind }) => kind));
  return kinds.has("prompt") && (kinds.has("reply") || kinds.has("call")) ? conversation : undefined;
}

/** The conversation in this project that was last written to: of the host with that id, or else of any. */
export async function latestTranscript(workspace: Workspace, host?: string): Promise<Conversation> {
  const asked = host === undefined ? HOSTS : hostsNamed([host]);
  const names = (hosts: typeof asked): string => hosts.map(({ name }) => name).join(", ");
  const readable = asked.filter(({ id }) => TRANSCRIPTS[id]);
  if (readable.length === 0)
    throw new UserError("TRANSCRIPT_UNSUPPORTED", `kitbag does not read the conversations of ${names(asked)}`, {
      hint: EXPORT_HINT,
    });

  const candidates = readable
    .flatMap(({ id }) => TRANSCRIPTS[id] ?? [])
    .flatMap((format) =>
      format.sessions(hostPlaces(workspace), workspace.cwd).flatMap((session): Candidate[] => {
        const stats = unlessBroken(() => statIfExists(session.path));
        return stats?.isFile() ? [{ ...session, format, modifiedMs: stats.mtimeMs }] : [];
      }),
    )
    .sort((a, b) => b.modifiedMs - a.modifiedMs || compareText(b.path, a.path));
  for (const candidate of candidates) {
    const conversation = await conversationHere(candidate, workspace);
    if (conversation) return conversation;
  }
  throw new UserError("TRANSCRIPT_NONE", `Found no conversation in this project (looked at ${names(readable)})`, {
    path: workspace.project.root,
    hint: `Work with the agent in this folder first. Or: ${EXPORT_HINT}`,
  });
}
