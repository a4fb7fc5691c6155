import { open } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { lookup } from "mrmime";
import parseRange from "range-parser";

/** Browsers save these as downloads under their own types, and show them as plain text. */
const SHOWN_AS_TEXT = /\.(md|markdown|mmd|mermaid)$/i;

function contentType(path: string): string {
  const type = SHOWN_AS_TEXT.test(path) ? "text/plain" : (lookup(path) ?? "application/octet-stream");
  return type.startsWith("text/") ? `${type}; charset=utf-8` : type;
}

/** Answers with a regular file, or with the one range of it that was asked for. Several ranges get the whole file. */
export async function sendFile(request: IncomingMessage, response: ServerResponse, path: string): Promise<void> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const ranges = parseRange(size, request.headers.range ?? "");
    if (ranges === -1) return void response.writeHead(416, { "content-range": `bytes */${size}` }).end();
    const part = ranges !== -2 && ranges.type === "bytes" && ranges.length === 1 ? ranges[0] : undefined;
    const { start, end } = part ?? { start: 0, end: size - 1 };
    response.writeHead(part ? 206 : 200, {
      "accept-ranges": "bytes",
      "content-length": end - start + 1,
      "content-type": contentType(path),
      ...(part && { "content-range": `bytes ${start}-${end}/${size}` }),
    });
    if (request.method === "HEAD" || size === 0) response.end();
    else await pipeline(file.createReadStream({ start, end }), response);
  } finally {
    await file.close();
  }
}
