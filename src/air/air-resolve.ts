import { type AirAnswer, answerWith, asJson } from "./answer.js";
import { noCatalog, type ResolveOptions, resolvePlace } from "./resolve.js";

export function airResolve(options: ResolveOptions): Promise<AirAnswer> {
  return answerWith(options, async (workspace, place) => {
    if (!place) throw noCatalog(workspace);
    const { diagnostics, ...maps } = await resolvePlace(workspace, place, options, "operator");
    return { stdout: asJson(maps), diagnostics };
  });
}
