const RESERVED_SCOPES = ["repo", "operator", "builtin", "local"];

export const PACKAGE_NAME_RULE =
  "a name has at most 64 letters, digits, dots, underscores and hyphens, starts and ends with a letter or digit, " +
  `is not a number, and is none of ${RESERVED_SCOPES.join(", ")}`;

/** The name becomes a folder, a scope, and a JSON key whose order matters; JavaScript reorders numeric keys. */
export function isPackageName(name: string): boolean {
  return (
    /^[a-z0-9]([\w.-]{0,62}[a-z0-9])?$/i.test(name) &&
    !/^\d+$/.test(name) &&
    !RESERVED_SCOPES.includes(name.toLowerCase())
  );
}

export const ALIAS_RULE =
  "an alias has at most 64 lower-case letters, digits and single hyphens, with none at either end";

/** An alias becomes a folder and a `name`, in the form that every host takes. */
export function isAlias(alias: string): boolean {
  return alias.length <= 64 && /^[a-z0-9]+(-[a-z0-9]+)*$/.test(alias);
}

/** A branch, tag or commit that git cannot take for an option, a refspec or a revision range. */
export function isRef(ref: string): boolean {
  return /^[^-+/]/.test(ref) && !/[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/$/u.test(ref);
}

/** A URL or path that git cannot take for an option, and that names no helper program (`ext::`). */
export function isGitLocation(url: string): boolean {
  const scheme = /^([a-z][a-z0-9+.-]*):\/\//i.exec(url)?.[1]?.toLowerCase();
  if (scheme && !["https", "http", "ssh", "git", "file"].includes(scheme)) return false;
  // Each of these can end the host early for git, which would then contact another than the one that kitbag shows.
  const authority = scheme && scheme !== "file" ? (url.split("/")[2] ?? "") : "";
  if (/[\s?#\\]/.test(authority) || (!scheme?.startsWith("http") && authority.includes("%"))) return false;
  // A password with a slash, or one before an address with no scheme, could not be told from the path and kept secret.
  if (scheme?.startsWith("http") ? !URL.canParse(url) : !scheme && /^[^/@:]+:[^/\\]*@/.test(url)) return false;
  return url !== "" && !/\p{Cc}|^[\w+.-]*::|^([a-z]+:\/\/)?([^/@]*@)?-/iu.test(url);
}
