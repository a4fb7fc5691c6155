/** Names that file managers and interpreters leave behind. They are no part of a skill, and nobody's work. */
export const LITTER = new Set([".DS_Store", "Thumbs.db", "__pycache__"]);
