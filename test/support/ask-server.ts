import { request } from "node:http";

/** Sends `url` as it is written, where `fetch` would resolve `..` and choose the Host header itself. */
export function ask(url, headers = {}, method = "GET") {
  const { origin } = new URL(url);
  return new Promise((resolve, reject) => {
    request(origin, { path: url.slice(origin.length), headers, method, agent: false }, async (response) => {
      const body = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, body });
    })
      .on("error", reject)
      .end();
  });
}
