import type { HookSupport } from "../hook-support.js";
import { ownPath } from "./paths.js";

export const hooks: HookSupport = {
  folder: ownPath("hooks"),
  program: { file: ownPath("hooks/kitbag-run.mjs"), text: () => "" },
  registry: { file: ownPath("hooks.json"), hookIdOf: () => undefined },
  translate: () => ({ registrations: [], gaps: ["kitbag cannot translate hooks yet"] }),
};
