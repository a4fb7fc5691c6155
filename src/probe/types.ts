import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import type { ConfirmTrust } from "../library/trust-request.js";

export interface ProbeOptions extends WorkspaceOptions {
  host: string;
  /** What the user is taken to have typed. */
  prompt?: string;
  /** How long the host has. Default: 120. */
  timeoutSeconds?: number;
  /** Ends the host and cleans up. The verdict is then `unknown`. A Ctrl-C does not reach the host by itself. */
  signal?: AbortSignal;
  /** Without it, a repository that is not trusted is refused. */
  confirmTrust?: ConfirmTrust;
}

/** What a skill, hook and server have in common. */
export interface ProbedItem {
  id: string;
  scope: "project" | "global";
  /** Whether `prepare` put it there. */
  prepared: boolean;
  /** What it takes of the request. */
  bytes: number;
}

export interface ProbedSkill extends ProbedItem {
  /** `replaced`: another of its name is listed. `hidden`: rightly not listed. `exposed`: hidden, yet listed. */
  status: "whole" | "cut" | "name-only" | "duplicated" | "absent" | "replaced" | "hidden" | "exposed" | "unknown";
  /** Its folder. */
  path: string;
}

export type ProbedArrival = "whole" | "cut" | "absent";

export interface ProbedHook extends ProbedItem {
  /** Claude Code's name for it, but the host's own for a hook that is not kitbag's. Absent when nothing tells. */
  event?: string;
  /** `not-exercised`: nothing in the probe triggers it. `not-traced`: it does not run through kitbag. */
  status: "fired" | "failed" | "not-fired" | "not-exercised" | "not-traced" | "unknown";
  /** Its text for the model, without credentials. */
  added?: string;
  /** How much of that text the model got. */
  reached?: ProbedArrival;
  /** Its reason for refusing the prompt or the call, or for sending the agent back. */
  denied?: string;
}

export interface ProbedServer extends ProbedItem {
  /** `deferred`: the model must look its tools up before it calls them. */
  status: "offered" | "deferred" | "missing" | "unknown";
  /** Without the server's prefix. */
  tools: string[];
}

export interface ProbedContext {
  path: string;
  status: ProbedArrival;
  /** What arrived of it. */
  bytes: number;
}

export interface ProbeReport {
  host: string;
  version?: string;
  /** `unknown` is "could not tell". */
  verdict: "passed" | "failed" | "unknown";
  /** The session's first request. Absent when the host sent none, and the lists are then empty. */
  request?: { bytes: number; model?: string };
  skills: ProbedSkill[];
  /** Listed skills from elsewhere, such as those that the host ships. */
  otherSkills: { id: string; bytes: number }[];
  /** How many skills of the library are not the host's to list. */
  onDemand: number;
  hooks: ProbedHook[];
  servers: ProbedServer[];
  context: ProbedContext[];
  diagnostics: Diagnostic[];
}
