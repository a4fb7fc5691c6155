import { fileURLToPath } from "node:url";
import { readFileSync } from "../base/read.js";

/** The built text of `src/runtime/programs/<name>.ts`. */
export function runtimeText(name: string): string {
  // Source files and built files both lie two folders below the package's root.
  return readFileSync(fileURLToPath(new URL(`../../dist/runtime/${name}.js`, import.meta.url)), "utf8");
}
