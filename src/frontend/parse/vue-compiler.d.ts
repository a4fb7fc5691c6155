// Node's build of this package brings a second Babel and a source map library, and the bundler's reads NODE_ENV.
declare module "@vue/compiler-dom/dist/compiler-dom.esm-browser.js" {
  export { parse } from "@vue/compiler-dom";
}
