/** Where a router keeps its pages. The first group of `file`, a path below one of `folders`, is the route. */
export interface Router {
  folders: string[];
  file: RegExp;
}

export interface Framework {
  name: string;
  /** The dependency that gives it away. */
  dependency: string;
  /** For a dependency that libraries have too: an app has this file, or a script that starts the server. */
  appFile?: string;
  /** The command when no script starts it. */
  start: string;
  /** Matches a command that starts it. */
  starts: RegExp;
  /** The options that make it listen on `$HOST` and `$PORT`. */
  listen: string;
  routers: Router[];
}

const VITE = {
  start: "vite",
  starts: /vite(?: dev| serve)?/,
  listen: '--host "$HOST" --port "$PORT" --strictPort',
};

/** The first that fits is taken, and most of them are built on Vite. */
export const FRAMEWORKS: Framework[] = [
  {
    name: "Next",
    dependency: "next",
    start: "next dev",
    starts: /next(?: dev)?/,
    listen: '--hostname "$HOST" --port "$PORT"',
    routers: [
      { folders: ["app", "src/app"], file: /^(.*\/)?page\.(?:[jt]sx?|mdx?)$/ },
      { folders: ["pages", "src/pages"], file: /^(?!api\/)(.*)\.(?:[jt]sx?|mdx?)$/ },
    ],
  },
  {
    name: "Nuxt",
    dependency: "nuxt",
    start: "nuxt dev",
    starts: /nux[ti] dev/,
    listen: '--host "$HOST" --port "$PORT"',
    routers: [{ folders: ["pages", "app/pages", "src/pages"], file: /^(.*?)(?:\.client|\.server)?\.(?:vue|[jt]sx)$/ }],
  },
  {
    name: "Astro",
    dependency: "astro",
    start: "astro dev",
    starts: /astro dev/,
    listen: '--host "$HOST" --port "$PORT"',
    routers: [{ folders: ["src/pages"], file: /^(.*)\.(?:astro|mdx?|html)$/ }],
  },
  {
    ...VITE,
    name: "SvelteKit",
    dependency: "@sveltejs/kit",
    routers: [{ folders: ["src/routes"], file: /^(.*\/)?\+page(?:@[^/]*)?\.(?:svelte|md|svx)$/ }],
  },
  {
    ...VITE,
    name: "Vite",
    dependency: "vite",
    appFile: "index.html",
    routers: [{ folders: [""], file: /^([^/]+\.html)$/ }],
  },
];

export const STATIC_ROUTER: Router = {
  folders: [""],
  file: /^(?!(?:.*\/)?(?:node_modules|tests?|fixtures|coverage)\/)(.+\.html?)$/,
};

/** Every server gets them all, since a configured command may start any framework. */
export const SERVER_ENV = {
  DO_NOT_TRACK: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  NUXT_TELEMETRY_DISABLED: "1",
  ASTRO_TELEMETRY_DISABLED: "1",
  ASTRO_DISABLE_UPDATE_CHECK: "true",
  NO_UPDATE_NOTIFIER: "1",
  npm_config_update_notifier: "false",
  // Or a project's `server.open` would open the user's own browser.
  BROWSER: "none",
  // Under a coding agent Astro detaches itself, out of reach, unless this says that it is in the background already.
  ASTRO_DEV_BACKGROUND: "1",
  NO_COLOR: "1",
};

/** How recent releases refuse to start beside the user's own dev server. */
export const ALREADY_RUNNING = /another .{0,20}dev (process|server)|another instance of next dev/i;

/**
 * Vite may rebuild dependencies that it has served, and go on serving the old ones until it restarts. This matches what
 * it then prints and, since `logLevel` can silence that, a page's complaint about one.
 */
export const DEPENDENCIES_REBUILT = /dependenc\w+ optimized|optimized dependencies changed|\/\.vite\/deps\//;

/** What dev servers add to a page, as CSS selectors. */
export const DEV_ELEMENTS = {
  /** Found through open shadow roots too. */
  overlays: "vite-error-overlay, [data-nextjs-dialog], nuxt-error-overlay, #webpack-dev-server-client-overlay",
  /** No visitor sees these, so they are hidden before a page is measured. */
  toolbars: `astro-dev-toolbar, nextjs-portal, devframes-onboard, devframes-dock-embedded,
    vite-devtools-dock-embedded, #nuxt-devtools-container, nuxt-devtools-inspect-panel, #__vue-devtools-container__`,
};
