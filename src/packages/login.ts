import { unescape as unescapeUrl } from "node:querystring";
import { publicUrl } from "../base/credentials.js";
import type { GitOptions } from "../base/git.js";

export type Login = Pick<GitOptions, "settings" | "secrets" | "variables">;

/** Shorter than this, a user's name is no token, and blotting it out would garble a message. */
const SHORTEST_TOKEN = 12;

// The shell reads both from its environment and prints them with a built-in, so no command line ever holds them.
const HELPER = `!f() { test "$1" != get || printf 'username=%s\\npassword=%s\\n' "$KITBAG_GIT_USER" "$KITBAG_GIT_PASSWORD"; }; f`;

/** For a URL within a setting's key, which git ends at the first `=`. */
export const inKey = (url: string): string => url.replaceAll("=", "%3D");

/** As a server could repeat it. */
const basicHeader = (user: string, password: string): string =>
  Buffer.from(`${user}:${password}`).toString("base64").replace(/=+$/, "");

/** Lets git answer the server at `origin`, and no other. Neither `user` nor `password` may hold a line break. */
export function passwordLogin(origin: string, user: string, password: string): Required<Login> {
  const key = `credential.${inKey(origin)}.helper`;
  return {
    // The empty value drops the user's own helpers, which git would ask to store the password.
    settings: [`${key}=`, `${key}=${HELPER}`],
    variables: { KITBAG_GIT_USER: user, KITBAG_GIT_PASSWORD: password },
    secrets: [basicHeader(user, password), password],
  };
}

/** Gives git the credentials of an HTTP URL. It saves the address that it fetches, so that one must be without them. */
export function urlLogin(url: string): Login | undefined {
  const [, scheme, typedUser, typedPassword = "", host] =
    /^(https?):\/\/([^/:]*)(?::([^/]*))?@([^/]*)/i.exec(url) ?? [];
  if (typedUser === undefined) return undefined;
  const [user, password] = [unescapeUrl(typedUser), unescapeUrl(typedPassword)];
  const userForms = user.length >= SHORTEST_TOKEN || !password ? [typedUser, user] : [];
  const secrets = [basicHeader(user, password), typedPassword, password, ...userForms]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
  // As the longest rule, it also keeps the user's own rules from leading away from the server that was named.
  const leadTo = (address: string): string => `url.${inKey(address)}.insteadOf=${publicUrl(url)}`;
  // A user alone may be a token, or a name whose password git is to ask for. Only git can try both.
  if (!password || /\p{Cc}/u.test(user + password)) return { settings: [leadTo(url)], secrets };
  const { settings, variables } = passwordLogin(`${scheme}://${host}`, user, password);
  return { settings: [leadTo(publicUrl(url)), ...settings], variables, secrets };
}
