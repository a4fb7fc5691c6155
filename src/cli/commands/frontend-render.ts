import { renderFrontend } from "../../workflow/frontend/render.js";
import type { Handler } from "../command.js";
import { describeRender } from "../describe/render.js";
import { fatalInterruption } from "../interruption.js";
import { renderPermission } from "../render-permission.js";

export const render: Handler<{ route?: string[]; open?: boolean }> = async (invocation) => {
  const { flags, workspace, terminal } = invocation;
  const result = await renderFrontend({
    ...workspace,
    routes: flags.route,
    open: flags.open,
    ...renderPermission(invocation),
    signal: fatalInterruption(terminal),
  });
  return { json: result, text: describeRender(result), failed: !["passed", "partial"].includes(result.status) };
};
