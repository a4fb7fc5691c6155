import { Option } from "commander";
import type { Group } from "../declare.js";
import { wholeNumber, withFormats } from "../options.js";
import { declareFrontendCapabilities } from "./inspect.js";

const WAIVERS = `
An advisory finding can be waived in .kitbag/frontend-waivers.toml, and a
blocking one only by the operator:

  schema_version = 1

  [[waivers]]
  rule_id = "craft/gradient-text"
  path = "src/brand/**"
  reason = "The wordmark is a gradient"`;

function declareCheck({ command }: Group): void {
  const check = command(
    "check",
    "Find faults of accessibility and craft in the changed files",
    async () => (await import("../commands/frontend-check.js")).check,
  )
    .addOption(new Option("--all", "check every frontend file").conflicts("path"))
    .option("--path <path...>", "check these files and folders")
    .option("--base <ref>", "measure the change from here (default: the active workflow's base, else the trunk)")
    .option("--full", "list every finding, also the waived ones")
    .allowExcessArguments();
  withFormats(check).addHelpText("after", WAIVERS);
}

const APPS = `
It finds Vite, Next, Astro, Nuxt, SvelteKit and static sites. For anything else,
or other routes, in kitbag.json:

  "frontend": {
    "command": "npm run dev -- --port $PORT",
    "folder": "web",
    "routes": ["/", "/orders/1"]
  }`;

function declareRender({ command }: Group): void {
  command(
    "render",
    "Start the app, and capture and measure its pages in a real browser",
    async () => (await import("../commands/frontend-render.js")).render,
    "confirm the server's command, if policy asks about it",
  )
    // Not split at commas, which a route may hold.
    .option("--route <path>", "only this route (repeatable)", (route, earlier: string[] = []) => [...earlier, route])
    .option("--open", "open the contact sheet in your browser")
    .addHelpText("after", APPS);
}

function declareProfile({ command }: Group): void {
  command(
    "profile",
    "Show the repository's own fonts, colours, spacing, motion and components",
    async () => (await import("../commands/frontend-profile.js")).profile,
  ).option("--refresh", "read the files again, although none has changed");
}

function declareReview({ command }: Group): void {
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

export function declareFrontend(root: Group): void {
  const frontend = root.group("frontend", "Measure the quality of an interface");
  declareCheck(frontend);
  declareProfile(frontend);
  declareRender(frontend);
  declareReview(frontend);
  declareFrontendCapabilities(frontend.command);
}
