import { extname } from "node:path";
import type { RenderedArtifactKind } from "./types.js";

const ENDINGS: [RenderedArtifactKind, string][] = [
  ["image", "png apng jpg jpeg gif webp avif bmp ico svg"],
  ["video", "mp4 m4v webm mov ogv mkv"],
  ["document", "pdf md markdown txt docx pptx xlsx odt mmd mermaid"],
  ["page", "html htm"],
];
const PAGE_PARTS = "css js mjs wasm woff woff2 ttf otf mp3 m4a wav ogg opus flac vtt glb";
const PAGE_DATA = "json geojson gltf csv tsv xml map webmanifest";

function endsIn(endings: string, path: string): boolean {
  return endings.split(" ").includes(extname(path).slice(1).toLowerCase());
}

export function kindOf(path: string): RenderedArtifactKind {
  return ENDINGS.find(([, endings]) => endsIn(endings, path))?.[0] ?? "other";
}

/** What a file can be to a page: something that it is made of, something that it reads, or nothing. */
export function useInPage(path: string): "part" | "data" | undefined {
  const kind = kindOf(path);
  if (kind === "document" || endsIn(PAGE_DATA, path)) return "data";
  return kind !== "other" || endsIn(PAGE_PARTS, path) ? "part" : undefined;
}
