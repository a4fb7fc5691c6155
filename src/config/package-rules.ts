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
  return url !== "" && !/\p{Cc}|^[\w+.-]*::|^([a-z]+:\/\/)?([^/@]*@)?-/iu.test(url);
}
