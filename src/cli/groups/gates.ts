import type { Group } from "../declare.js";
import { declareArtifact } from "./artifact.js";
import { declareFrontend } from "./frontend.js";
import { declareReview } from "./review.js";
import { declareVerify } from "./verify.js";
import { declareWorkflow } from "./workflow.js";

export function declareGates(root: Group): void {
  const workflow = root.group("workflow", "Take a task through steps whose gates need evidence");
  declareWorkflow(workflow);
  declareReview(workflow);
  declareVerify(root);
  declareFrontend(root);
  declareArtifact(root);
}
