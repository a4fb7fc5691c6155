/** Skills that are of use only in some repositories, and the signs of such a repository. */
export interface Family {
  name: string;
  members: RegExp;
  /** A file or folder of such a name is a sign. */
  markers: RegExp;
  /** So is a manifest that holds this. */
  mention?: RegExp;
}

export const FAMILIES: readonly Family[] = [
  {
    name: "frontend",
    members: /^frontend-/,
    markers: /^package\.json$|\.(tsx|jsx|vue|svelte|astro|html)$/i,
  },
  {
    name: "elastic",
    members: /^(kibana-log-investigation|saved-object-change-management|dashboard-review|alert-rule-diagnosis)$/,
    markers: /^\.?(kibana|elastic|elasticsearch|elastic-agent|logstash|filebeat|metricbeat)(\.(ya?ml|jsonc?|conf))?$/i,
    mention: /kibana|elasticsearch|@elastic\/|elastic[.-](co|apm)\b|co\.elastic/i,
  },
];

export const MANIFESTS =
  /^(package\.json|composer\.json|Cargo\.toml|go\.mod|pyproject\.toml|requirements.*\.txt|Gemfile|pom\.xml|build\.gradle(\.kts)?|.+\.csproj|(docker-)?compose.*\.ya?ml|Chart\.yaml|\.mcp\.json)$/;

/** Dependencies and build output: they come and go, and the index must not change with them. */
export const UNSCANNED_FOLDERS = /^(\..*|node_modules|vendor|venv|target|dist|build|out|coverage|htmlcov)$/;

export const SCAN_BOUNDS = { depth: 6, folders: 2000, manifests: 100, manifestBytes: 256 * 1024 };
