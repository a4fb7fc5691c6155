import { wrap } from "../columns.js";
import type { Line } from "../terminal.js";

/** The command stands alone on its line, to be copied. `reason` says what it does. */
export function describeNext(command: string, reason?: string): Line[] {
  const why: Line = (width = Number.POSITIVE_INFINITY) => wrap(reason ?? "", width - 2).map((line) => `  ${line}`);
  return [["Next: ", { colour: "bold", text: command }], ...(reason ? [why] : [])];
}
