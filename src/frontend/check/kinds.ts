// Which files may be part of an interface. The parsers know the same endings, but asking them would load one.

export const FRONTEND_ENDINGS = ["html", "htm", "jsx", "tsx", "vue", "svelte", "astro", "css", "scss", "less"];

const FRONTEND_FILE = new RegExp(`\\.(${FRONTEND_ENDINGS.join("|")})$`, "i");
const PLAIN_SCRIPT = /(?<!\.d)\.[cm]?[jt]s$/i;
/** No parser here reads these. They are chosen all the same, so that they are reported and do not pass. */
const UNSUPPORTED = /\.(sass|styl)$/i;

const LIBRARY =
  /\b(from|import|require) ?\(?["'](p?react(-dom)?|solid-js|vue|svelte|lit|styled-components|@emotion|@vanilla-extract|framer-motion|motion)["'/]/;
const DOM = /\bdocument\.(body|documentElement|querySelector|getElement|createElement)|\.addEventListener\(/;
const JSX = /(^|[(=>?:&,]|\breturn)\s{0,80}<([A-Za-z][\w.-]*[\s/>]|>)/m;

export const hasFrontendEnding = (path: string): boolean => FRONTEND_FILE.test(path);

/** JavaScript or TypeScript, whose name does not tell a component from a server. */
export const isPlainScript = (path: string): boolean => PLAIN_SCRIPT.test(path);

export const canBeChecked = (path: string): boolean =>
  hasFrontendEnding(path) || isPlainScript(path) || UNSUPPORTED.test(path);

/** Only chooses what to parse, so a match in a comment costs no more than time. */
export function buildsInterface(path: string, text: string): boolean {
  return LIBRARY.test(text) || DOM.test(text) || (/js$/i.test(path) && JSX.test(text));
}
