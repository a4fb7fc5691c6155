import type { Group } from "../declare.js";
import { declareArtifact } from "./artifact.js";

export function declareGates(root: Group): void {
  root.group("workflow", "Take a task through steps whose gates need evidence");
  declareArtifact(root);
}
