import { fileURLToPath } from "node:url";
import { extendOpenCode, type OpenCode } from "../hooks/opencode.js";

// OpenCode calls every export as a plugin, so this must stay the only one.
export async function KitbagHooks(openCode: OpenCode): Promise<Record<string, unknown>> {
  return extendOpenCode(openCode, fileURLToPath(new URL("../hooks", import.meta.url)));
}
