import type { Group } from "../declare.js";
import { declareRender } from "./frontend-render.js";

export function declareFrontend(root: Group): void {
  const frontend = root.group("frontend", "Measure the quality of an interface");
  declareRender(frontend);
}
