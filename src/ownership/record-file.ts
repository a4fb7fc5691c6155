import { join } from "node:path";
import type { OperatorFolders } from "../config/operator-folders.js";

/** From the project's root. */
export const PROJECT_RECORD = ".kitbag/prepared.json";

export const globalRecordFile = ({ state }: OperatorFolders): string => join(state, "prepared.json");
