import { readFileSync } from "node:fs";

/** What the build made of `browser/page.ts` or `browser/page.css`. */
export function builtText(name: "page.js" | "page.css"): string {
  // Source files and built files both lie two folders below the package's root.
  return readFileSync(new URL(`../../dist/report/${name}`, import.meta.url), "utf8");
}
