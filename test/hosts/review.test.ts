import { expect } from "vitest";
import { AGENT_HOSTS } from "../support/agent.js";
import { thoroughTest } from "../support/depth.js";
import { requestText } from "../support/hosts.js";
import { realReviewer, reviewReply } from "../support/review.js";
import { worktree } from "../support/worktree.js";

// `npm test` has this for Claude Code, within the bugfix of workflow.test.ts.
thoroughTest.each(AGENT_HOSTS)(
  "%s gets the package as reviewer, cannot write, and runs none of the project's hooks",
  async (id) => {
    const box = worktree({ "cart.js": "export const total = () => 0;\n" });
    const finding = { severity: "major", summary: "An empty cart throws.", path: "cart.js", line: 1 };
    const reviewer = await realReviewer(box, id, [`\`\`\`json\n${reviewReply(finding)}\n\`\`\``]);
    box.commit();
    await box.kitbag("workflow", "start", "review", "Check the cart's total");
    box.write({ "cart.js": "export const total = (items) => items.reduce(add);\n", "new.js": "untracked();\n" });
    const { stdout: prompt } = await box.kitbag("workflow", "review", "package");
    expect(prompt).toMatch(/Check the cart's total.*\+export const total = \(items\).*\+untracked\(\);/s);

    const { stdout } = await box.kitbag("workflow", "review", "run", "--host", id, "--json");
    expect(JSON.parse(stdout)).toMatchObject({
      run: { round: 1, host: id, selfReported: false },
      findings: [{ id: "F1", ...finding, disposition: "open" }],
      gate: { code: "FINDINGS_OPEN" },
    });
    expect(requestText(reviewer.requests[0])).toContain(prompt.trim());
    expect([reviewer.requests.length, reviewer.wroteFile(), reviewer.hooksRan()]).toEqual([2, false, false]);

    await reviewer.startPlainly();
    expect([reviewer.wroteFile(), reviewer.hooksRan()]).toEqual([true, true]);
  },
);
