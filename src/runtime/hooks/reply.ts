import { isRecord } from "../../base/records.js";
import { addedText, patchedInput } from "./pi-dialect.js";
import type { Outcome } from "./process.js";
import { problemOf } from "./spec.js";
import { type Call, type Fields, fieldsOf } from "./tools.js";

const MAX_TEXT_CHARACTERS = 50_000;
const DECISIONS = ["allow", "approve", "ask", "defer", "deny", "block"];
const STDOUT_IS_CONTEXT = ["SessionStart", "UserPromptSubmit"];

/** What a body asked for, in whichever dialect. */
export interface Reply {
  /** For the model. */
  context?: string;
  /** Each of these three holds its reason. `halt` ends the agent's turn. */
  deny?: string;
  ask?: string;
  halt?: string;
  allow?: boolean;
  /** The tool's new input. */
  rewrite?: Fields;
  /** For the user, from the body. */
  notice?: string;
  /** For the user, about the body. */
  problem?: string;
  /** The body's own answer, for a host that speaks its dialect. */
  verbatim?: Outcome & { json?: Fields };
}

export interface Question {
  id: string;
  event: string;
  cwd: string;
  call?: Call;
  output?: string;
}

/** The distinct texts among these, as paragraphs. */
export function joined(...texts: unknown[]): string | undefined {
  const distinct = new Set(texts.filter((text) => typeof text === "string" && text.trim() !== ""));
  return [...distinct].join("\n\n") || undefined;
}

function capped(text: string | undefined): string | undefined {
  if (!text || text.length <= MAX_TEXT_CHARACTERS) return text;
  return `${text.slice(0, MAX_TEXT_CHARACTERS).replace(/[\uD800-\uDBFF]$/, "")}\n[The rest of this hook's text was cut.]`;
}

function parsed(stdout: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(stdout);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function readReply(outcome: Outcome, { id, event, cwd, call, output }: Question): Reply {
  const stdout = outcome.stdout.trim();
  const json = parsed(stdout);
  const top = json ?? {};
  const specific = fieldsOf(top.hookSpecificOutput);
  const permission = fieldsOf(specific.decision);
  const decisions = [specific.permissionDecision, permission.behavior, top.decision];
  const says = (...words: string[]): boolean => words.some((word) => decisions.includes(word));
  const stated = joined(specific.permissionDecisionReason, permission.message, top.reason);
  const reason = capped(stated ?? joined(outcome.code === 2 && outcome.stderr.trim()));

  const updated = specific.updatedInput ?? permission.updatedInput;
  const patched = call && isRecord(top.patchInput) ? patchedInput(call, top.patchInput, cwd) : undefined;
  const isBroken = !json && /^\{\s*"|\{\s*"(hookSpecificOutput|decision|block)"\s*:/.test(stdout);
  const unknown = decisions.find((decision) => decision && !DECISIONS.includes(String(decision)));
  const plain = !json && !isBroken && outcome.code === 0 && STDOUT_IS_CONTEXT.includes(event) && stdout;
  const added = addedText(top.content, output ?? "");
  return {
    context: capped(joined(specific.additionalContext, top.additionalContext, top.context, added, plain)),
    deny:
      outcome.code === 2 || top.block === true || says("deny", "block")
        ? (reason ?? `Hook ${id} denied this.`)
        : undefined,
    ask: says("ask", "defer") ? (reason ?? `Hook ${id} wants this confirmed.`) : undefined,
    halt:
      top.continue === false || top.terminate === true
        ? (joined(top.stopReason) ?? reason ?? `Hook ${id} stopped the agent.`)
        : undefined,
    allow: says("allow", "approve"),
    rewrite: isRecord(updated) ? updated : patched,
    notice: capped(joined(top.systemMessage, top.notify)),
    problem: joined(
      isBroken && problemOf(id, "printed JSON that is not valid, or other text around it, so its reply was ignored"),
      unknown && problemOf(id, `gave the decision ${JSON.stringify(unknown)}, which is not allow, ask, deny or block`),
    ),
    verbatim: isBroken ? { ...outcome, stdout: "", json: {} } : { ...outcome, json },
  };
}

export function mergeReplies(replies: Reply[]): Reply {
  const all = (key: keyof Reply): string | undefined => joined(...replies.map((reply) => reply[key]));
  return {
    context: all("context"),
    deny: all("deny"),
    ask: all("ask"),
    halt: all("halt"),
    allow: replies.length > 0 && replies.every((reply) => reply.allow),
    notice: all("notice"),
    problem: all("problem"),
    verbatim: replies[0]?.verbatim,
  };
}

/** Why a tool must not run, on a host that cannot ask its user. */
export function refusal({ deny, halt, ask }: Reply): string | undefined {
  return (
    deny ??
    halt ??
    (ask && `${ask}\nThis needs the user's approval, which a hook cannot ask for here. Ask them to do it.`)
  );
}
