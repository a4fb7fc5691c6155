// Apart from marker.ts, for code that must not load the parsers.
export const MARKER_FILE = ".kitbag-delivered.json";
