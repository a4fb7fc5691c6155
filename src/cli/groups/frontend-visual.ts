import type { Group } from "../declare.js";
import { wholeNumber } from "../options.js";

export function declareProfile({ command }: Group): void {
  command(
    "profile",
    "Show the repository's own fonts, colours, spacing, motion and components",
    async () => (await import("../commands/frontend-profile.js")).profile,
  ).option("--refresh", "read the files again, although none has changed");
}

export function declareVisualReview({ command }: Group): void {
  command(
    "review",
    "Have an isolated agent score the screenshots, rendering first if need be",
    async () => (await import("../commands/frontend-review.js")).review,
    "confirm the server's command, if policy asks about it",
  )
    .option("--host <host>", "claude, codex or pi (default: agent.host, else the first of your hosts)")
    .option("--brief <file>", "what the screens are meant to be (in a workflow: its task and design.md)")
    .option("--timeout <seconds>", "how long the reviewer may take (default: 600)", wholeNumber(1));
}
