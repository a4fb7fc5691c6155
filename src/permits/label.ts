import type { Environment } from "../base/environment.js";
import { oneLine, shorten } from "../base/text.js";
import { withoutSecrets } from "../secrets/redactor.js";

const SECRET_NAME = /token|secret|pass|pwd$|key|auth|credential|private|cookie/i;
const VALUE = /(?:"[^"]*"?|'[^']*'?|\\.|[^\s"';&|\\])+/.source;
/** A variable's name with its `=`, or an option's with its `=` or space. */
const NAMED_VALUE = new RegExp(`(?<![\\w.-])(?:([\\w.-]+=)|(--?[\\w.-]+ +)(?!-))(?=(${VALUE}))`, "g");

/** The command as other projects' processes may show it. */
export function labelOf(command: string, env: Environment): string {
  let text = oneLine(command.slice(0, 4000));
  for (const [name, value = ""] of Object.entries(env)) {
    if (SECRET_NAME.test(name) && value.length >= 6 && !value.startsWith("/")) text = text.replaceAll(value, "****");
  }
  for (const { 0: name, 3: value = "", index } of [...text.matchAll(NAMED_VALUE)].reverse()) {
    const start = index + name.length;
    if (SECRET_NAME.test(name.slice(0, -1))) text = `${text.slice(0, start)}****${text.slice(start + value.length)}`;
  }
  return shorten(withoutSecrets(text), 200);
}
