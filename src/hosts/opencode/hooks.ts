import type { HookSupport } from "../hook-support.js";
import { ownPath } from "./paths.js";

export const hooks: HookSupport = {
  folder: ownPath("hooks"),
  program: { file: ownPath("plugins/kitbag.js"), text: () => "" },
  translate: () => ({ registrations: [], gaps: ["kitbag cannot translate hooks yet"] }),
};
