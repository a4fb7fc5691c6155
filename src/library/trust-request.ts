/** One thing that a repository asks the operator to accept. */
export interface TrustRequest {
  /**
   * Trusting the repository covers each `skill`, `catalog`, and `link` that leaves it. The others are accepted one by
   * one, and asked about again when they change: a skill's `scripts`, a `package` pin, and an `override` of an
   * operator or built-in id.
   */
  kind: "skill" | "scripts" | "override" | "package" | "catalog" | "link";
  name: string;
  /** What it is, in one line. */
  summary: string;
  /** Identifies the version that is being accepted. */
  fingerprint?: string;
  accepted: boolean;
}

/** Shown the repository's root and all that it asks for; answers whether to trust it. */
export type ConfirmTrust = (repository: string, requests: TrustRequest[]) => Promise<boolean>;
