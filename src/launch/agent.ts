// The one headless runner: every feature that needs a model asks the user's own host through it.

import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { UserError } from "../base/errors.js";
import { withScratch } from "../base/scratch.js";
import { byteSize } from "../base/text.js";
import { LONGEST_TIMER_MS } from "../base/timers.js";
import type { Workspace } from "../config/workspace.js";
import { strictReader } from "../hosts/read-settings.js";
import { type AgentHost, chooseAgentHost } from "./agent-host.js";
import { attachImages } from "./agent-images.js";
import { aborted, MAX_REPLY_BYTES, replyOf } from "./agent-reply.js";
import type { Agent, AgentReply, AgentRequest } from "./agent-types.js";
import { type HeadlessRun, runHeadless } from "./headless.js";
import { mentionedSkills } from "./mentioned-skills.js";
import { withoutOuterHosts } from "./variables.js";

export type { Access, Agent, AgentReply, AgentRequest } from "./agent-types.js";

const DEFAULT_TIMEOUT_SECONDS = 600;
export const MAX_PROMPT_BYTES = 1_000_000;
/** Hosts look for a command, such as `/clear` or `!ls`, only at the very start. */
export const PREAMBLE = "Your task:\n\n";

function checkPrompt(prompt: string): void {
  if (prompt.trim() === "")
    throw new UserError("AGENT_PROMPT_EMPTY", "The prompt is empty", { hint: "Say what the agent is to do." });
  const bytes = Buffer.byteLength(prompt);
  if (bytes <= MAX_PROMPT_BYTES) return;
  throw new UserError("AGENT_PROMPT_TOO_LARGE", `The prompt is ${byteSize(bytes)}, over the limit of 1,000,000 bytes`, {
    hint: "Put the bulk in a file of the project, and name the file in the prompt.",
  });
}

/** Furnishes the scratch folder too. */
function setUp(
  workspace: Workspace,
  { host, headless, program, places, model, profile }: AgentHost,
  { prompt, images = [], access, cwd: folder = workspace.project.root }: AgentRequest,
  scratch: string,
): HeadlessRun {
  const cwd = access === "none" ? join(scratch, "empty") : folder;
  const {
    args,
    env: changes,
    files = {},
    input = (text) => text,
  } = headless.start({
    access,
    model,
    profile: profile?.name,
    cwd,
    scratch,
    images: attachImages(images, scratch),
    places,
    read: strictReader(places),
    mentionedSkills: (moreFolders) => mentionedSkills(prompt, host, { ...places, projectRoot: folder }, moreFolders),
  });
  if (access === "none") mkdirSync(cwd);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(scratch, name), text);

  const { PATH } = workspace.env;
  const env = {
    ...places.env,
    ...withoutOuterHosts(workspace, host),
    // A relative entry would let the project supply the host's `node` or `git`.
    ...(PATH && { PATH: PATH.split(delimiter).filter(isAbsolute).join(delimiter) }),
    PWD: cwd,
    ...changes,
  };
  // Claude Code prints a reply twice, and JSON takes up to six characters for one.
  return { program, args, cwd, env, input: input(PREAMBLE + prompt), keptCharacters: 16 * MAX_REPLY_BYTES };
}

async function ask(workspace: Workspace, chosen: AgentHost, request: AgentRequest): Promise<AgentReply> {
  const { signal, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = request;
  if (signal?.aborted) throw aborted(chosen.host);
  checkPrompt(request.prompt);

  return withScratch(workspace.env, "agent", async (scratch) => {
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS));
    signal?.addEventListener("abort", abort);
    try {
      const ending = await runHeadless(setUp(workspace, chosen, request, scratch), stop.signal);
      if (ending.stopped && signal?.aborted) throw aborted(chosen.host);
      return replyOf(ending, { ...chosen, timeoutSeconds });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
  });
}

/** Starts nothing. Throws HOST_UNKNOWN, HOST_NOT_HEADLESS, HOST_MISSING or AGENT_PROFILE_MISSING. */
export function openAgent(workspace: Workspace, options: { host?: string } = {}): Agent {
  const chosen = chooseAgentHost(workspace, options.host);
  return { host: chosen.host.id, ask: (request) => ask(workspace, chosen, request) };
}
