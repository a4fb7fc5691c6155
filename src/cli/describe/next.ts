import { paragraph } from "../paragraph.js";
import type { Line } from "../terminal.js";

/** The command stands alone on its line, to be copied. `reason` says what it does. */
export function describeNext(command: string, reason?: string): Line[] {
  return [["Next: ", { colour: "bold", text: command }], ...(reason ? [paragraph(reason, { lead: "  " })] : [])];
}
