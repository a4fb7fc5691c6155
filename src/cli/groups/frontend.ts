import type { Group } from "../declare.js";

export function declareFrontend(root: Group): void {
  root.group("frontend", "Measure the quality of an interface");
}
