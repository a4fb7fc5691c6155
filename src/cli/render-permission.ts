import type { FrontendRenderOptions } from "../frontend/render/types.js";
import type { Invocation } from "./command.js";
import { confirm, trustPrompt } from "./confirm.js";

/** The questions that come before a dev server is started. */
export function renderPermission(invocation: Invocation): Pick<FrontendRenderOptions, "confirm" | "confirmTrust"> {
  return {
    confirmTrust: trustPrompt(invocation),
    confirm: (command) => confirm(invocation, ["Your policy asks before this command:", `  ${command}`], [], "Run it?"),
  };
}
