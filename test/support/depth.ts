// `npm test` must fit CI's time, so it samples the costly sweeps. `npm run test:all` runs each in full.
import { test } from "vitest";

export const THOROUGH = process.env.KITBAG_TESTS === "all";

export const thoroughTest = test.runIf(THOROUGH);

/** Whether a side case runs on this host. The main journeys always run on all five. */
export const sweeps = ({ id }) => THOROUGH || id === "claude";

/** For a property whose every run builds a tree of files. */
export const costlyRuns = (numRuns) => ({ numRuns: THOROUGH ? numRuns : Math.ceil(numRuns / 3) });

/** From one interrupted step to the next. */
export const STRIDE = THOROUGH ? 1 : 5;
