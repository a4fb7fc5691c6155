// A hook that the session does not start, or that leaves no trace, can still be seen to have lost its script.
import { unlessBroken } from "../base/errors.js";
import { isExecutable, statIfExists } from "../base/files.js";
import { surveyDelivery } from "../doctor/delivery.js";
import { type Registration, readRegistrations } from "../doctor/registrations.js";
import type { Subject } from "./session.js";

/** Each command that the host would run as a hook here, kitbag's and the user's. */
export async function hookRegistrations({ workspace, host }: Subject): Promise<Registration[]> {
  const request = { workspace, named: [host], readLibrary: async () => undefined, broken: [] };
  const deliveries = await Promise.all(
    (["project", "global"] as const).map(async (scope) => (await surveyDelivery({ ...request, scope })) ?? []),
  );
  return readRegistrations(workspace, [host], deliveries.flat(), []).filter(({ kind }) => kind === "hook");
}

/** As a clause. */
export function scriptFault({ body, delivered }: Registration): string | undefined {
  if (!body || delivered?.secrets) return undefined;
  const stats = unlessBroken(() => statIfExists(body.path));
  if (!stats) return `its script ${body.path} is gone`;
  const cannotStart = body.isRunItself && !isExecutable(stats) && process.platform !== "win32";
  return cannotStart ? `its script ${body.path} is not executable` : undefined;
}
