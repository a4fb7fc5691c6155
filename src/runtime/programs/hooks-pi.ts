import { fileURLToPath } from "node:url";
import { extendPi, type Pi } from "../hooks/pi.js";

export default function kitbag(pi: Pi): void {
  extendPi(pi, fileURLToPath(new URL("../kitbag-hooks", import.meta.url)));
}
