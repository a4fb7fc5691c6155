import { devNull } from "node:os";
import { UserError } from "../base/errors.js";
import type { Workspace } from "../config/workspace.js";

export const MOST_FETCHES_AT_ONCE = 6;

// Beside git's own prompt, these ask too: an askpass program, ssh on the terminal, and Git Credential Manager.
const NO_QUESTIONS = { GIT_ASKPASS: "", SSH_ASKPASS: devNull, SSH_ASKPASS_REQUIRE: "force", GCM_INTERACTIVE: "never" };

export type Fetched<Item, Value> = { item: Item } & PromiseSettledResult<Value>;

export function valueOrThrow<Value>(outcome: PromiseSettledResult<Value>): Value {
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

/**
 * Runs one fetch for each item, several at once, and gives their outcomes in the items' order. Fetches that run
 * together ask nothing, so where there is someone to ask, each that failed is tried again alone.
 */
export async function fetchEach<Item, Value>(
  workspace: Workspace,
  items: Item[],
  fetch: (workspace: Workspace, item: Item) => Promise<Value>,
): Promise<Fetched<Item, Value>[]> {
  const attempt = async (within: Workspace, item: Item): Promise<Fetched<Item, Value>> => {
    try {
      return { item, status: "fulfilled", value: await fetch(within, item) };
    } catch (reason) {
      return { item, status: "rejected", reason };
    }
  };
  const asksLater = workspace.interactive && items.length > 1;
  const together = asksLater
    ? { ...workspace, interactive: false, env: { ...workspace.env, ...NO_QUESTIONS } }
    : workspace;

  const outcomes: Fetched<Item, Value>[] = [];
  const waiting = items.entries();
  const worker = async (): Promise<void> => {
    for (const [at, item] of waiting) outcomes[at] = await attempt(together, item);
  };
  await Promise.all(Array.from({ length: MOST_FETCHES_AT_ONCE }, worker));

  for (const [at, outcome] of asksLater ? outcomes.entries() : []) {
    if (outcome.status === "rejected" && outcome.reason instanceof UserError && outcome.reason.code === "FETCH_FAILED")
      outcomes[at] = await attempt(workspace, outcome.item);
  }
  return outcomes;
}
