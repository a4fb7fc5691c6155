import { describe, expect, test } from "vitest";
import { THOROUGH } from "../support/depth.js";
import { releases } from "./releases.js";
import { breaksOfEach } from "./shape.js";
import { isCostly, tell } from "./stories.js";

describe.each(releases())("in the files of $version", ({ printed, stored }) => {
  // The record names the stories, so none can be dropped, and none is told of a release that came before it.
  for (const story of Object.keys(printed)) {
    test.runIf(THOROUGH || !isCostly(story))(story, async () => {
      expect(breaksOfEach(printed[story], await tell(story, stored), "out")).toEqual([]);
    });
  }
});
