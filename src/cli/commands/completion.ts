import type { Handler } from "../command.js";
import { SCRIPTS } from "../completion/scripts.js";

export const completion: Handler = async ({ args }) => {
  // The parser has checked it against the same names.
  const shell = args[0] as keyof typeof SCRIPTS;
  const json = { shell, script: SCRIPTS[shell], diagnostics: [] };
  return { json, text: json.script };
};
