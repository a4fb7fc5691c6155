import type { Group } from "../declare.js";

export function declareGates(root: Group): void {
  root.group("workflow", "Take a task through steps whose gates need evidence");
}
