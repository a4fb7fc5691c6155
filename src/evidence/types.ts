export interface Change {
  /** From the worktree's root, with forward slashes. */
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  /** The path that a renamed file had. */
  from?: string;
  /** Lines. Both are 0 for a binary file. */
  added: number;
  removed: number;
  /** Also true for a file that is too large to compare. */
  binary: boolean;
}
