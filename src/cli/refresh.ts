// The detached process that a hook starts. Nobody hears it, so a fault waits for the next command to report it.
import { endTurn } from "../disclosure/background-refresh.js";
import { refreshIndex } from "../disclosure/current-library.js";
import { locate } from "../disclosure/place.js";

export async function refresh(): Promise<void> {
  const place = locate(".", process.env);
  await refreshIndex(place).finally(() => endTurn(place));
}
