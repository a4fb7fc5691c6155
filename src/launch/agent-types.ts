import type { Access, AttachedImage } from "../hosts/headless-support.js";
import type { Tokens } from "../hosts/tokens.js";

export type { Access };

export interface AgentImage extends Pick<AttachedImage, "mediaType" | "bytes"> {
  /** A few words that tell it from the others. The model gets them, after the image's number, as a file's name. */
  label: string;
}

export interface AgentRequest {
  prompt: string;
  /** They reach the model in this order. Where a host is seen to drop one, `ask` throws AGENT_IMAGES_UNSENT. */
  images?: AgentImage[];
  access: Access;
  /** Where an agent with any access starts. Default: the project's root. */
  cwd?: string;
  /** Default: 600. */
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

export interface AgentReply {
  /** Never empty, and with no white space around it. */
  text: string;
  /** What the whole run used, if the host and its provider say. */
  tokens?: Tokens;
}

export interface Agent {
  /** The host's id. */
  host: string;
  /**
   * Starts the host once, with no memory of earlier requests. Throws AGENT_NOT_LOGGED_IN, AGENT_FAILED,
   * AGENT_REPLY_EMPTY, AGENT_REPLY_TOO_LARGE, AGENT_PROMPT_EMPTY, AGENT_PROMPT_TOO_LARGE, AGENT_TIMEOUT or
   * AGENT_ABORTED, and only once all that it started has ended.
   */
  ask(request: AgentRequest): Promise<AgentReply>;
}
