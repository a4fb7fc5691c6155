import type { HookSupport } from "../hook-support.js";
import { ownPath } from "./paths.js";

export const hooks: HookSupport = {
  folder: ownPath("kitbag-hooks"),
  program: { file: ownPath("extensions/kitbag.js"), text: () => "" },
  translate: () => ({ registrations: [], gaps: ["kitbag cannot translate hooks yet"] }),
};
