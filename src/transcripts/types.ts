export interface Redactor {
  /** Hides each secret, remembers its value for later texts, and spells the home folder `~`. */
  redact(text: string): string;
  /** Remembers the secrets in a credential file that the caller hides whole. */
  learnFile(contents: string): void;
  /** How many different values it has hidden. */
  hidden(): number;
}

export interface CallStep {
  kind: "call";
  tool: string;
  /** A shell tool's command, or another tool's arguments. */
  input: string;
  /** Absent when the call was never answered. */
  output?: string;
  failed: boolean;
}

/** `prompt` is the person's and `reply` the model's. `text` is a passage of a plain file, whose speaker is unknown. */
export type Step = { kind: "prompt" | "reply" | "text"; text: string } | { kind: "skill"; name: string } | CallStep;

export interface Conversation {
  path: string;
  /** The id of the host that wrote it. Absent for plain text. */
  host?: string;
  /** The live branch, in order. Send and show only a digest: a step may hold a value that a later one shows to be secret. */
  steps: Step[];
  /** Lines that were not JSON, or too long to hold. */
  skippedLines: number;
  /** It goes on from another of the host's files, which was not found. */
  lacksStart: boolean;
  /** Knows the secrets of the conversation and of the environment. */
  redactor: Redactor;
}

export interface Digest {
  /** Within the budget. It ends with a note of what was cut and hidden, if anything was. */
  text: string;
  /** `Shortened 3 steps, outputs first. Hid 2 secrets.` Empty when the digest is whole. */
  note: string;
}
