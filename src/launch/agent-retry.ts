import { UserError } from "../base/errors.js";
import { fence } from "../base/fence.js";
import type { Agent, AgentRequest } from "./agent-types.js";

const REPEATED_CHARACTERS = 20_000;

interface Reading<T> {
  /** Throws a `UserError` for a reply that cannot be used. */
  read(reply: string): T;
  /** For a fault and a reply, before either is sent back or shown. */
  redact?(text: string): string;
  onRetry?(): void;
}

export const unusable = (fault: string): UserError => new UserError("AGENT_REPLY_INVALID", fault);

/**
 * After an unusable reply it asks once more, saying what was wrong, and then throws AGENT_REPLY_INVALID. Each attempt
 * has the whole timeout.
 */
export async function askWithRetry<T>(
  agent: Agent,
  request: AgentRequest,
  { read, redact = (text) => text, onRetry }: Reading<T>,
): Promise<T> {
  async function attempt(prompt: string): Promise<{ value: T } | { fault: string; reply: string }> {
    const { text } = await agent.ask({ ...request, prompt });
    try {
      return { value: read(text) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { fault: redact(error.message), reply: text };
    }
  }

  const first = await attempt(request.prompt);
  if ("value" in first) return first.value;
  onRetry?.();
  const again = [
    request.prompt,
    "An earlier reply could not be used. Avoid its fault:",
    fence("fault", first.fault).block,
  ];
  if (first.reply.length <= REPEATED_CHARACTERS)
    again.push(`That reply was, as a JSON string:\n${JSON.stringify(redact(first.reply))}`);
  const second = await attempt(again.join("\n\n"));
  if ("value" in second) return second.value;
  throw new UserError("AGENT_REPLY_INVALID", `The model's reply could not be used, twice: ${second.fault}`, {
    hint: "Try again, or choose another host or model.",
  });
}
