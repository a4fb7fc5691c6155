// What the stand-in says in a probe, and what it learns from the host's answers.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { HostProbe, ScriptedCall, Seen } from "../hosts/probe-support.js";
import { readRequest } from "./request.js";
import type { ModelRequest, Script } from "./stand-in.js";
import { ownerOf } from "./tool-owner.js";

/** Some hosts connect their servers in the background, and a stand-in is much quicker than a model. */
const MOST_LOOK_UPS = 5;
const PAUSE_MS = 1000;

/** What became of the shell call. `blocked`: the host answered it, but not with the command's output. */
export type CallOutcome = "ran" | "blocked" | "unanswered" | "no-shell";

export interface Transcript {
  first: ModelRequest;
  /** The session's requests in order, less those that the host made on the side. */
  turns: [Seen, ...Seen[]];
  call: CallOutcome;
}

export interface AwaitedServers {
  ids: string[];
  /** Whether the server works when kitbag tries it by itself. */
  answers(id: string): Promise<boolean>;
}

export interface Dialogue {
  command: string;
  script: Script;
  /** Undefined when the host has begun no session. */
  transcript(): Transcript | undefined;
}

/** Every tool that the host has named to its model. A declared one comes before its mention as deferred. */
export function toolsShown(probe: HostProbe, turns: Seen[]): Seen["tools"] {
  const named = turns
    .flatMap((seen) => probe.deferredTools?.(seen) ?? [])
    .map((name) => ({ name, bytes: 0, deferred: true }));
  const all = [...turns.flatMap(({ tools }) => tools), ...named];
  return [...new Map(all.reverse().map((tool) => [tool.name, tool])).values()].reverse();
}

/** One `echo`; then, while a server's tools have not shown, look-ups of those; then an end. */
export function startDialogue(probe: HostProbe, { ids, answers }: AwaitedServers): Dialogue {
  const word = randomBytes(6).toString("hex");
  // The shell drops one space, which tells the command's output from a quotation of it.
  const [command, output] = [`echo kitbag  ${word}`, `kitbag ${word}`];
  const mentions = (seen: Seen, text: string): boolean => seen.texts.some((one) => one.includes(text));
  const turns: Seen[] = [];
  let first: ModelRequest | undefined;
  let hasCalled = false;
  let lookUps = 0;

  async function lookUp(seen: Seen): Promise<ScriptedCall | undefined> {
    const tools = toolsShown(probe, turns);
    const unseen = ids.filter((id) => !tools.some(({ name }) => ownerOf(probe, ids, name)?.id === id));
    if (unseen.length === 0 || ++lookUps > MOST_LOOK_UPS) return undefined;
    const call = probe.lookUp?.(unseen, seen);
    if (call && lookUps === 1) return call;
    if (!(await Promise.all(unseen.map(answers))).includes(true)) return undefined;
    await sleep(PAUSE_MS);
    // Any call brings another request, with the tools as they are by then.
    return call ?? probe.shell(command, seen);
  }

  const script: Script = async (request) => {
    const seen = readRequest(request.body);
    // A request for a title, a route or a hook's verdict has no tools, and a delegate's has not seen the call.
    if (seen.tools.length === 0 || (hasCalled && !mentions(seen, word))) return { text: "Done." };
    first ??= request;
    // A tool that is first declared after a look-up was held back until then.
    const wasSought = lookUps > 0 && probe.lookUp !== undefined;
    turns.push(wasSought ? { ...seen, tools: seen.tools.map((tool) => ({ ...tool, deferred: true })) } : seen);

    const call = hasCalled ? undefined : probe.shell(command, seen);
    hasCalled ||= call !== undefined;
    return call ?? (await lookUp(seen)) ?? { text: "Done." };
  };

  function outcome(): CallOutcome {
    if (!hasCalled) return "no-shell";
    if (turns.some((seen) => mentions(seen, output))) return "ran";
    return turns.some((seen) => mentions(seen, word)) ? "blocked" : "unanswered";
  }

  return {
    command,
    script,
    transcript() {
      const [opening, ...rest] = turns;
      return first && opening && { first, turns: [opening, ...rest], call: outcome() };
    },
  };
}
