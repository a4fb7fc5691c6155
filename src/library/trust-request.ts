/** One thing that a repository asks the operator to accept. */
export interface TrustRequest {
  /**
   * `skill` and `catalog` are covered by trusting the repository. The others are accepted one by one, and asked
   * about again when they change: a skill's `scripts`, a `package` pin, an `override` of an operator or built-in id.
   */
  kind: "skill" | "scripts" | "override" | "package" | "catalog";
  name: string;
  /** What it is, in one line. */
  summary: string;
  /** Identifies the version that is being accepted. */
  fingerprint?: string;
  accepted: boolean;
}

/** Shown the repository's root and all that it asks for; answers whether to trust it. */
export type ConfirmTrust = (repository: string, requests: TrustRequest[]) => Promise<boolean>;
