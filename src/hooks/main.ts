import { readFileSync } from "node:fs";

// A host may report a broken pipe if its payload goes unread.
readFileSync(0);
