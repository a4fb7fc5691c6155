import type { ContextSession } from "../context/session.js";
import type { Touch } from "../context/step.js";
import type { HookAnswer } from "./event.js";
import { mayBeDue } from "./instructions-due.js";
import { keepsHistory, newStart, type Seat } from "./seat.js";

async function isTrusted({ place: { cwd, env } }: Seat): Promise<boolean> {
  const { openWorkspace } = await import("../config/workspace.js");
  const { trustJudge } = await import("../library/trust.js");
  return trustJudge(openWorkspace({ cwd, env })).trusted;
}

/** Reading the answers about trust costs more than all the rest, so that is done only once a step asks for them. */
async function step(seat: Seat, touch: Touch, trusted?: boolean): Promise<HookAnswer> {
  const { event, place, conversation } = seat;
  let lacksTrust = false;
  const session: ContextSession = {
    host: event.host,
    cwd: place.cwd,
    env: place.env,
    repositoryRoot: place.project.repositoryRoot,
    home: place.folders.home,
    isTrusted() {
      lacksTrust = trusted === undefined;
      return trusted === true;
    },
  };
  const startsAfresh = event.name === "SessionStart" && !keepsHistory(event);
  const had = startsAfresh ? undefined : conversation.read().context;
  if (had && !mayBeDue(session, had, touch.paths ?? [])) return {};

  const { stepContext } = await import("../context/step.js");
  const answer = await conversation.update<HookAnswer>((memory) => {
    const briefed = startsAfresh ? newStart(event, memory.briefed) : memory.briefed;
    if (startsAfresh && !briefed) return { result: {} };
    const before = startsAfresh ? undefined : memory.context;
    const { text, given, diagnostics } = stepContext(session, before, touch);
    if (lacksTrust || given === before) return { result: {} };
    const notice = diagnostics.map(({ path, message }) => `kitbag: ${path}: ${message}`).join("\n");
    return { change: { briefed, context: given }, result: { context: text, notice } };
  });
  return lacksTrust ? step(seat, touch, await isTrusted(seat)) : answer;
}

/** What the conversation lacks of the project's instruction files, and the host would not give it. */
export async function supplyInstructions(seat: Seat, touch: Touch = {}): Promise<HookAnswer> {
  return seat.settings["hooks.context"] && seat.place.env.KITBAG_BARE !== "1" ? step(seat, touch) : {};
}
