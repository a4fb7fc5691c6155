import { isAbsolute } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { withoutCredentials } from "../base/credentials.js";
import { replaceSpans } from "../base/span.js";
import { secretSpans } from "./find.js";
import { maskGenerously, maskSecrets, STARS } from "./mask.js";
import { PRIVATE_KEY_BLOCK } from "./shapes.js";

const SECRET_NAME = /TOKEN|SECRET|PASS|KEY|AUTH|CREDENTIAL|PRIVATE|COOKIE/i;
/** Variables whose values are everyday words. */
const PLAIN_NAME =
  /^(USER(NAME)?|LOGNAME|HOSTNAME|LANG(UAGE)?|LC_\w+|(COLOR)?TERM\w*|EDITOR|VISUAL|NODE_ENV|npm_(package|lifecycle|command)\w*)$/;
const LEAST_LENGTH = { secret: 4, other: 8 };

/** As it is, and as JSON or a URL would spell it. */
export function spellingsOf(value: string): string[] {
  const inUrl = new URLSearchParams({ "": value }).toString().slice(1);
  return [...new Set([value, JSON.stringify(value).slice(1, -1), inUrl, unescapeUrl(value)])];
}

/** For what is shown or sent elsewhere, and not reviewed: a passphrase may take the rest of its line with it. */
export function withoutSecrets(text: string): string {
  const masked = maskSecrets(withoutCredentials(text).replace(PRIVATE_KEY_BLOCK, STARS));
  return maskGenerously(replaceSpans(masked, secretSpans(masked), STARS));
}

/** Takes credentials out of what a hook or host printed. Any variable could be one, so a value gives way to its name. */
export function redactor(variables: [name: string, value: string | undefined][]): (text: string) => string {
  const hidden = variables.flatMap(([name, value]) => {
    if (!value || /^(true|false)$/i.test(value)) return [];
    const isHidden = SECRET_NAME.test(name)
      ? value.length >= LEAST_LENGTH.secret
      : value.length >= LEAST_LENGTH.other && !isAbsolute(value) && !PLAIN_NAME.test(name);
    return isHidden ? spellingsOf(value).map((form) => ({ name, form })) : [];
  });
  hidden.sort((a, b) => b.form.length - a.form.length);
  const named = (text: string, values: typeof hidden): string =>
    values.reduce((rest, { name, form }) => rest.replaceAll(form, () => `\${${name}}`), text);
  // A short value may lie within a token, and would break it up.
  const long = hidden.filter(({ form }) => form.length >= LEAST_LENGTH.other);
  return (text) => named(withoutSecrets(named(text, long)), hidden.slice(long.length));
}
