import type { Rule } from "./rule.js";
import { credentialFile } from "./rules/credential-file.js";
import { downloadAndRun } from "./rules/download-and-run.js";
import { embeddedSecret } from "./rules/embedded-secret.js";
import { imitatedId } from "./rules/imitated-id.js";
import { invisibleUnicode } from "./rules/invisible-unicode.js";
import { linkLeavesBundle } from "./rules/link-leaves-bundle.js";
import { shellOnLoad } from "./rules/shell-on-load.js";
import { terminalEscape } from "./rules/terminal-escape.js";
import { unpinnedServer } from "./rules/unpinned-server.js";
import { unreadFile } from "./rules/unread-file.js";
import { wideAllowedTools } from "./rules/wide-allowed-tools.js";

export const RULES: Rule[] = [
  invisibleUnicode,
  terminalEscape,
  downloadAndRun,
  credentialFile,
  embeddedSecret,
  wideAllowedTools,
  shellOnLoad,
  linkLeavesBundle,
  unpinnedServer,
  imitatedId,
  unreadFile,
];
