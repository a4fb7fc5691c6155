/** Every secret's name holds one of these. */
export const MENTIONS = /pass|pw|secret|token|key|auth|cred|cookie|pat(?![a-z])|dsn|otp|webhook|密码/i;
const PASSWORD_WORD = /(passw(or[dt]|d)|passphrase|secret)$|^(db|ssh|store|key)?(pass|pwd?)$/;
const TOKEN_WORD = /(token|(api|access|secret|private)key)$|^(credentials?|auth|cookie|pat|dsn|otp)$/;
const KEY_OWNER = /^(api|access|secret|private|signing|encryption|license|master|account|client|app|subscription)$/;
const PLAIN_KEY_OWNER = /^(public|cache|primary|foreign|sort|partition|idempotency|s3|object|project|issue)$/;
/** A name that ends so is about a secret, and does not hold one. */
const ABOUT =
  /^(files?|path|dir|ur[il]|endpoint|host|domain|port|sock|name|user(name)?|id|arn|ref|count|type|kind|mode|method|provider|helper|store|command|len(gth)?|size|limit|budget|usage|ttl|timeout|expir\w+|at|env|var|stdin|header|prefix|field|label|policy|required|enabled|error|service|rate|through|js|ts|tsx|py|go|rs|rb|json|ya?ml|md|txt)$/;

/** What a variable, key or flag of that name holds. People choose passwords, so those can look like any word. */
export function secretNamed(name: string): "password" | "token" | undefined {
  if (!MENTIONS.test(name) || name === "PWD") return undefined;
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z]+\d*/g)
    ?.map((word) => word.replace(/(?<=[a-z]{2})\d+$/, ""));
  if (!words || ABOUT.test(words.at(-1) ?? "") || /^(no|ask|has|is|use|max)$/.test(words[0] ?? "")) return undefined;
  if (words.some((word) => PASSWORD_WORD.test(word))) return "password";
  const owner = words[words.indexOf("key") - 1];
  const isVariable = name === name.toUpperCase();
  const isKey = owner !== undefined && (KEY_OWNER.test(owner) || (isVariable && !PLAIN_KEY_OWNER.test(owner)));
  return isKey || words.some((word) => TOKEN_WORD.test(word)) ? "token" : undefined;
}

const REFERENCE =
  /^(\$[({]|\$([A-Z_][A-Z_\d]*|[a-z_]+|\d)(?![\w$!@#%^*])|\$env:|%\w+%$|\{\{|\{\w+\}$|<[\w .'-]*>?$|x{3,}$|\[redacted|\[…|\*{3}|\.{3}|…|process\.env|os\.environ)/;
const PATH = /^(~\/|\.{1,2}\/|\/[a-z.][a-z._-]*\/|[A-Z]:\\)/;
const KEYWORD =
  /^(true|false|null|nil|none|undefined|yes|no|on|off|string|str|number|int|bool(ean)?|any|unknown|required|optional|await|new|write|read|inherit|include|omit|same-origin|bearer|basic|oauth2?|1password)$/i;

/** Whether it stands for a secret, or says where one is kept, rather than being one. */
export function isStandIn(value: string): boolean {
  if (/^[A-Z]+(_[A-Z]+)+$/.test(value) && secretNamed(value)) return true;
  return value === "" || REFERENCE.test(value) || PATH.test(value) || KEYWORD.test(value);
}

const EVERYDAY =
  /^(password|passwd|secret|token|postgres(ql)?|mysql|mariadb|redis|mongo(db)?|rabbitmq|minio|elastic|docker|admin|root|guest|user|test(ing)?|example|default|dummy|local(host)?|dev(elopment)?|production|staging|invalid|missing|expired|x-oauth-basic)$/i;

/** Whether hiding it wherever it stands would leave ordinary commands readable. */
export function isDistinctive(value: string): boolean {
  return value.length >= (/^([a-z]+|\d+)$/i.test(value) ? 6 : 4) && !EVERYDAY.test(value);
}
