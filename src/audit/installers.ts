// The install scripts of widely used tools. Piping one to a shell is its vendor's own advice, so it counts for less.
import { either, FETCH_CALL, FETCH_TOOL } from "./run-patterns.js";

/** Only the vendor publishes on these. A subdomain is another host. */
const VENDOR_HOSTS = new Set([
  "astral.sh",
  "bootstrap.pypa.io",
  "bun.com",
  "bun.sh",
  "deb.nodesource.com",
  "dot.net",
  "get.docker.com",
  "get.k3s.io",
  "get.opentofu.org",
  "get.pnpm.io",
  "get.pulumi.com",
  "get.scoop.sh",
  "get.sdkman.io",
  "get.volta.sh",
  "install.python-poetry.org",
  "mise.run",
  "pyenv.run",
  "rpm.nodesource.com",
  "sdk.cloud.google.com",
  "sh.rustup.rs",
  "starship.rs",
]);

/** Others may publish on these hosts too, so the whole address counts, less a release's number. */
const VENDOR_SCRIPTS = new Set([
  "aka.ms/InstallAzureCLIDeb",
  "claude.ai/install.ps1",
  "claude.ai/install.sh",
  "community.chocolatey.org/install.ps1",
  "deno.land/install.ps1",
  "deno.land/install.sh",
  "fly.io/install.sh",
  "nixos.org/nix/install",
  "ollama.com/install.sh",
  "opencode.ai/install",
  "raw.githubusercontent.com/Homebrew/install/HEAD/install.sh",
  "raw.githubusercontent.com/helm/helm/main/scripts/get-helm-3",
  "raw.githubusercontent.com/nvm-sh/nvm/install.sh",
  "tailscale.com/install.sh",
]);

const FETCH = new RegExp(either(FETCH_TOOL, FETCH_CALL), "i");
const END_OF_ARGUMENTS = /\\?\||&#124;|&&|[;)]/;
const QUOTED = /^\(?(["'])(.*)\1$/;
/** A flag with an address in it is none of these. */
const PLAIN_FLAG = /^(?:-[a-z-]*|--tlsv1\.\d|=https)$/i;
const PLAIN_ADDRESS = /^(?:https:\/\/)?([a-z\d.-]+)(\/[\w./-]*)?$/;
const RELEASE = /\/v\d+\.\d+\.\d+(?=\/)/;
/** As in a warning against the habit. */
const PLACEHOLDER = /^(?:\.\.\.|…|<?url>?)$/i;

function isInstaller(word: string): boolean {
  const [, host = "", path = ""] = PLAIN_ADDRESS.exec(word) ?? [];
  return VENDOR_HOSTS.has(host) || VENDOR_SCRIPTS.has(host + path.replace(RELEASE, ""));
}

/** Judges every argument of every fetch, so that a known address beside another one vouches for nothing. */
export function fetchesUnknown(line: string): boolean {
  return line.split(END_OF_ARGUMENTS).some((command) => {
    const fetch = FETCH.exec(command);
    if (!fetch) return false;
    const words = command.slice(fetch.index + fetch[0].length).match(/\S+/g) ?? [];
    const addresses = words.map((word) => word.replace(QUOTED, "$2")).filter((word) => !PLAIN_FLAG.test(word));
    return addresses.length === 0 || !addresses.every((word) => isInstaller(word) || PLACEHOLDER.test(word));
  });
}
