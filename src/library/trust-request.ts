/** One thing that a repository asks the operator to accept. */
export interface TrustRequest {
  /**
   * Trusting the repository covers each `skill`, `catalog`, `link` that leaves it, skills `folder` in another part
   * of it, `instructions` file, `workflows` file and host's `settings`. The `repository` itself is listed when earlier
   * answers have lapsed.
   *
   * The others have a `fingerprint`, and are asked about again when that changes: a skill's `scripts`, a
   * `package` pin, a catalog's `hook` or MCP `server`, an `override` of an operator or built-in id, a `check`,
   * and the command that a `render` starts. Later releases may add kinds.
   */
  kind:
    | "skill"
    | "scripts"
    | "override"
    | "package"
    | "hook"
    | "server"
    | "check"
    | "render"
    | "catalog"
    | "link"
    | "folder"
    | "instructions"
    | "workflows"
    | "settings"
    | "repository";
  name: string;
  /** What it is, in one line. */
  summary: string;
  /** Identifies the version that is being accepted. It is opaque. */
  fingerprint?: string;
  accepted: boolean;
  /** Set when it is not accepted, but another version of it was. */
  changed?: true;
  /** For a changed package: the `summary` that was last accepted. */
  previous?: string;
}

/** Shown the repository's root and all that it asks for; answers whether to trust it. */
export type ConfirmTrust = (repository: string, requests: TrustRequest[]) => Promise<boolean>;
