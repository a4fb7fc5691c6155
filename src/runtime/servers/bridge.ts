import { setTimeout as sleep } from "node:timers/promises";
import { type HostSide, isRequest, type Line } from "./host-side.js";

/** One of MCP's two ways over HTTP. */
export interface Transport {
  /** Rejects when the message did not get through. */
  send(line: Line): Promise<void>;
  /** Rejects when the connection is lost for good. */
  lost?: Promise<never>;
  close?(): Promise<void>;
}

/** For answers that are on their way when the input ends, and again for saying goodbye. */
const GRACE_MS = 900;

/** Passes messages both ways until the host leaves. Rejects when the server does. */
export async function bridge(host: HostSide, transport: Transport): Promise<void> {
  async function relay(): Promise<void> {
    let turn = Promise.resolve();
    for await (const line of host.lines()) {
      const sent = turn.then(() => transport.send(line)).catch((error) => host.fail(line, error));
      // Calls run side by side, but none may overtake the handshake.
      if (line.method === (isRequest(line) ? "initialize" : "notifications/initialized")) turn = sent;
    }
    for (let waited = 0; !host.isIdle() && waited < GRACE_MS; waited += 20) await sleep(20);
  }

  const dismissed = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
    process.stdout.on("error", resolve);
  });
  try {
    await Promise.race([relay(), dismissed, ...(transport.lost ? [transport.lost] : [])]);
  } catch (error) {
    host.failAll(error);
    throw error;
  }
  // A server that misses the goodbye lets the session expire.
  await Promise.race([Promise.allSettled([transport.close?.()]), sleep(GRACE_MS)]);
}
