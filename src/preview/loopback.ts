import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { UserError } from "../base/errors.js";

/** Gives the free port that the system chose. */
export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening").catch((cause: Error) => {
    throw new UserError("LOOPBACK_UNAVAILABLE", `kitbag cannot listen on loopback: ${cause.message}`, {
      hint: "Run this outside the sandbox.",
      cause,
    });
  });
  return (server.address() as AddressInfo).port;
}
