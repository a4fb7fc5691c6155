import type { Group } from "../declare.js";

const EXAMPLE = `
It finds Vite, Next, Astro, Nuxt, SvelteKit and static sites. For anything else, or other routes, in kitbag.json:

  { "frontend": { "command": "npm run dev -- --port $PORT", "folder": "web", "routes": ["/", "/orders/1"] } }`;

export function declareRender({ command }: Group): void {
  command(
    "render",
    "Start the app, and capture and measure its pages in a real browser",
    async () => (await import("../commands/frontend-render.js")).render,
    "confirm the server's command, if policy asks about it",
  )
    // Not split at commas, which a route may hold.
    .option("--route <path>", "only this route (repeatable)", (route, earlier: string[] = []) => [...earlier, route])
    .option("--open", "open the contact sheet in your browser")
    .addHelpText("after", EXAMPLE);
}
