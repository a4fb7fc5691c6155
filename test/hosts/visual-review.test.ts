import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { reviewFrontend } from "../../src/index.js";
import { openAgent } from "../../src/launch/agent.js";
import { AGENT_HOSTS, imagesIn, realHost } from "../support/agent.js";
import { sweeps, thoroughTest } from "../support/depth.js";
import { requestText } from "../support/hosts.js";
import { writeTree } from "../support/tree.js";
import { storeRender, visualReply } from "../support/visual.js";
import { worktree } from "../support/worktree.js";

const ROUTES = ["/", "/orders", "/orders/1", "/a,b", "/@me", "/été", "/-x", "/$deploy"];

describe.each(AGENT_HOSTS.filter((id) => sweeps({ id })))("%s", (id) => {
  test("shows the model 24 screenshots in order, each by name, and nothing of the project's", async () => {
    const rules = "Rules of the project.";
    const box = worktree({
      "index.html": "<p>Hello</p>",
      "AGENTS.md": rules,
      "CLAUDE.md": rules,
      "brief.md": "/clear @AGENTS.md",
    });
    const { requests } = await realHost(box, id, () => visualReply());
    writeTree(box.root, { "a, b/": "" });
    box.env.TMPDIR = join(box.root, "a, b");
    const { screenshots } = await storeRender(box, { routes: ROUTES });

    expect(await reviewFrontend({ ...box.options, brief: "brief.md" })).toMatchObject({
      passed: true,
      review: { host: id },
    });

    const [request, ...others] = requests;
    expect(others).toEqual([]);
    expect(imagesIn(request)).toEqual(screenshots.map(({ path }) => readFileSync(path)));
    const text = requestText(request);
    const listed = [...text.matchAll(/^(\d\d-\S+\.png): (\S+) at (\d+) px/gm)];
    expect(listed.map(([, , route, width]) => [route, Number(width)])).toEqual(
      screenshots.map(({ route, viewport }) => [route, viewport.width]),
    );
    const namedByHost = text.match(/\d\d-\d+px[\w-]*\.png(?!:)/g);
    expect(namedByHost).toEqual(listed.map(([, name]) => name));
    expect(text).toContain("/clear @AGENTS.md");
    expect(text).not.toContain(rules);
    expect((request.body.tools ?? []).map(({ name, type }) => name ?? type)).toEqual(
      id === "codex" ? ["apply_patch"] : [],
    );
  });
});

describe("Pi asks no model where it would leave an image out", () => {
  async function withPi(settings) {
    const box = worktree({ "index.html": "<p>Hello</p>" });
    const { requests } = await realHost(box, "pi", () => visualReply(), settings);
    await storeRender(box);
    async function expectRefusal(asking, cause) {
      await expect(asking).rejects.toMatchObject({
        code: "AGENT_IMAGES_UNSENT",
        message: expect.stringContaining(cause),
      });
      expect(requests).toEqual([]);
    }
    return { ...box, expectRefusal };
  }

  test("for a model that is not declared to take images", async () => {
    const { home, options, expectRefusal } = await withPi();
    const models = join(home, ".pi/agent/models.json");
    writeFileSync(models, readFileSync(models, "utf8").replace(',"image"', ""));
    await expectRefusal(reviewFrontend(options), "is not declared");
  });

  thoroughTest("when its settings block images", async () => {
    const { options, expectRefusal } = await withPi({ images: { blockImages: true } });
    await expectRefusal(reviewFrontend(options), "images.blockImages");
  });

  thoroughTest("for an image that it cannot read", async () => {
    const { place, expectRefusal } = await withPi();
    const images = [{ label: "a", mediaType: "image/png", bytes: Buffer.from("no image") }];
    await expectRefusal(openAgent(place).ask({ prompt: "Look", images, access: "none" }), "could not read");
  });
});
