import type { OperatorFolders } from "./operator-folders.js";

export function policyHint({ settingsFile }: OperatorFolders): string {
  return `Policy is set in ${settingsFile}, and narrowed in kitbag.json.`;
}
