import type { Group } from "../declare.js";
import { declareFrontendCheck } from "./frontend-check.js";
import { declareRender } from "./frontend-render.js";
import { declareProfile, declareVisualReview } from "./frontend-visual.js";
import { declareFrontendCapabilities } from "./inspect.js";

export function declareFrontend(root: Group): void {
  const frontend = root.group("frontend", "Measure the quality of an interface");
  declareFrontendCheck(frontend);
  declareProfile(frontend);
  declareRender(frontend);
  declareVisualReview(frontend);
  declareFrontendCapabilities(frontend.command);
}
