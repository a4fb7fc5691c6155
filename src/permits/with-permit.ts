import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { removeCacheFile } from "../base/cache-write.js";
import { unlessBroken } from "../base/errors.js";
import { HEARTBEAT_MS, processSpace, touch } from "../base/lock.js";
import { compareText, printableLine } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { readableStates, writableState } from "../config/writable-state.js";
import { isHeavy } from "./heavy.js";
import { labelOf } from "./label.js";
import { bootId, fateOf, identify, lineage } from "./processes.js";
import { liveTickets, saveTicket, type Ticket } from "./tickets.js";

const POLL_MS = 200;

interface PermitOptions {
  /** The caller knows that the command builds or tests, whatever its words are. */
  heavy?: boolean;
  /** Ends the wait, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called once, if the command has to wait, with a line that names the holders. */
  onWait?: (message: string) => void;
}

export interface Permit {
  /** Add it to the command's environment, so that a kitbag below does not wait for this permit. */
  env: Record<string, string>;
  /** Call it as soon as the command has started. The permit then lasts as long as that child, even if kitbag dies. */
  watch(child: { pid?: number }): void;
}

const byTurn = (a: Ticket, b: Ticket): number => a.queuedAt - b.queuedAt || compareText(a.id, b.id);

/** The innermost permit that this process runs under. Task runners often drop unknown variables, so ancestors count. */
function enclosingPermit({ env }: Workspace, tickets: Ticket[]): string | undefined {
  const holders = tickets.filter(({ heldSince }) => heldSince);
  if (holders.length === 0) return undefined;
  const [pids, ownSpace] = [lineage(), processSpace()];
  const encloses = ({ id, space, children }: Ticket): boolean =>
    id === env.KITBAG_PERMIT || (space === ownSpace && children.some(({ pid }) => pids.includes(pid)));
  return holders.filter(encloses).sort(byTurn).at(-1)?.id;
}

/** Those who go before `own`. What runs under one permit has a queue of its own, for as long as that permit lasts. */
function ahead(own: Ticket, tickets: Ticket[]): Ticket[] {
  const queueOf = ({ within }: Ticket): string | undefined => tickets.find(({ id }) => id === within)?.id;
  return tickets
    .filter((other) => other.id !== own.id && queueOf(other) === queueOf(own))
    .filter((other) => other.heldSince || byTurn(other, own) < 0)
    .sort(byTurn);
}

function waitMessage(holders: Ticket[], waiting: number): string {
  const named = holders.map(
    ({ command, folder, owner, children, heldSince }) =>
      `\`${command}\` in ${folder} (pid ${(owner ?? children[0])?.pid}, since ${heldSince})`,
  );
  const queue = waiting > 0 ? `, with ${waiting} more ahead in the queue` : "";
  return printableLine(`Waiting for the permit for heavy commands, held by ${named.join(" and ")}${queue}`);
}

/** As with a lock, whoever lays a claim and then still sees room holds the permit. Others step back. */
async function awaitTurn(workspace: Workspace, own: Ticket, path: string, options: PermitOptions): Promise<void> {
  const limit = workspace.settings["permits.limit"];
  const look = (): Ticket[] => liveTickets(readableStates(workspace, "permits"));
  let { onWait } = options;
  saveTicket(path, own);
  for (;;) {
    options.signal?.throwIfAborted();
    const tickets = look();
    const within = own.within ?? enclosingPermit(workspace, tickets);
    if (within !== own.within) saveTicket(path, Object.assign(own, { within }));
    const before = ahead(own, tickets);
    if (before.length < limit) {
      own.heldSince = new Date().toISOString().replace(/\.\d+/, "");
      saveTicket(path, own);
      if (ahead(own, look()).length < limit) return;
      own.heldSince = undefined;
      saveTicket(path, own);
    }
    const holders = before.filter(({ heldSince }) => heldSince);
    if (holders.length > 0) {
      onWait?.(waitMessage(holders, before.length - holders.length));
      onWait = undefined;
    }
    await sleep(POLL_MS * (0.5 + Math.random() / 2));
  }
}

/**
 * Runs `work`, which starts the shell line `command`. If that is heavy, it first waits its turn for one of the machine's
 * permits, however long that takes: start any timeout inside `work`.
 */
export async function withPermit<T>(
  workspace: Workspace,
  command: string,
  options: PermitOptions,
  work: (permit: Permit) => T | Promise<T>,
): Promise<T> {
  options.signal?.throwIfAborted();
  const heavy = options.heavy || isHeavy(command, workspace.settings["permits.patterns"]);
  if (!heavy) return work({ env: {}, watch: () => undefined });

  const own: Ticket = {
    id: randomBytes(12).toString("hex"),
    boot: bootId(),
    space: processSpace(),
    owner: identify(process.pid),
    children: [],
    queuedAt: Number(process.hrtime.bigint()),
    command: labelOf(command, workspace.env),
    folder: workspace.cwd,
  };
  const path = join(writableState(workspace, "permits"), `${own.id}.json`);
  const heartbeat = setInterval(() => touch(path), HEARTBEAT_MS).unref();
  // Once the command runs, a full disk must neither orphan it nor hide its result.
  const trySaving = (ticket: Ticket): void => unlessBroken(() => saveTicket(path, ticket));
  const watch: Permit["watch"] = ({ pid }) => {
    if (!pid) return;
    own.children.push(identify(pid));
    trySaving(own);
  };
  try {
    await awaitTurn(workspace, own, path, options);
    return await work({ env: { KITBAG_PERMIT: own.id }, watch });
  } finally {
    clearInterval(heartbeat);
    const children = own.children.filter((child) => fateOf(child) === "alive");
    if (children.length > 0) trySaving({ ...own, owner: undefined, children });
    else removeCacheFile(path);
  }
}
