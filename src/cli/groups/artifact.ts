import type { Group } from "../declare.js";
import { wholeNumber } from "../options.js";

const commands = () => import("../commands/artifact.js");

export function declareArtifact(root: Group): void {
  const { command } = root.group("artifact", "Hand over an image, video, document or page by its id");
  command("render <path>", "Record a file's content under an id", async () => (await commands()).render);
  command("list", "List the rendered files, and which have changed", async () => (await commands()).list);
  command("show <id>", "Show one, by its id or path", async () => (await commands()).show);
  command("present <id>", "Give its address, unless it has changed", async () => (await commands()).present)
    .option("--interactive", "serve it on loopback, and open the browser")
    .option("--approve", 'the operator agrees to that, as a policy.present of "ask" requires')
    .option("--lifetime <seconds>", "how long to serve it (default: 300, at most 3600)", wholeNumber(1))
    .option("--no-open", "only print the server's address");
}
