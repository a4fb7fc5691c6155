import { presentArtifact } from "../../artifact/present.js";
import { renderArtifact } from "../../artifact/render.js";
import { listArtifacts, showArtifact } from "../../artifact/show.js";
import type { RenderedArtifact } from "../../artifact/types.js";
import { asWarning, type Diagnostic } from "../../base/diagnostics.js";
import { toDiagnostic, UsageError } from "../../base/errors.js";
import { byteSize } from "../../base/text.js";
import { openWorkspace, type Workspace } from "../../config/workspace.js";
import { activeWorkflow } from "../../workflow/store.js";
import type { Handler } from "../command.js";
import { table } from "../table.js";
import type { Line } from "../terminal.js";

const field = (name: string, value: string): Line => [{ colour: "dim", text: `  ${name.padEnd(10)}` }, value];

function reference({ id, path, kind, bytes, hash }: RenderedArtifact, url: string): Line[] {
  const heading: Line = [{ colour: "bold", text: id }, `  ${path} (${kind}, ${byteSize(bytes)})`];
  return [heading, field("url", url), field("sha256", hash)];
}

/** A damaged workflow costs the artifact only its note. */
function workflowToNote(workspace: Workspace): { workflow?: string; problems: Diagnostic[] } {
  try {
    return { workflow: activeWorkflow(workspace)?.id, problems: [] };
  } catch (error) {
    return { problems: [asWarning(toDiagnostic(error))] };
  }
}

export const render: Handler = async ({ args: [path = ""], workspace }) => {
  const { workflow, problems } = workflowToNote(openWorkspace(workspace));
  const { artifact, diagnostics } = await renderArtifact(path, { ...workspace, workflow });
  const json = { artifact, diagnostics: [...diagnostics, ...problems] };
  const next = `Hand it over with \`kitbag artifact present ${artifact.id}\`.`;
  return { json, text: [...reference(artifact, artifact.fileUrl), next] };
};

export const list: Handler = async ({ workspace }) => {
  const json = await listArtifacts(workspace);
  const rows = json.artifacts.map(({ id, kind, status, workflow, path }) => [id, kind, status, workflow ?? "-", path]);
  const none = "Nothing is rendered in this worktree. Start with `kitbag artifact render <path>`.";
  return { json, text: rows.length > 0 ? table(["ID", "KIND", "STATUS", "WORKFLOW", "PATH"], rows) : [none] };
};

export const show: Handler = async ({ args: [id = ""], workspace }) => {
  const json = await showArtifact(id, workspace);
  const { fileUrl, status, renderedAt, workflow } = json.artifact;
  const text = [...reference(json.artifact, fileUrl), field("status", status), field("rendered", renderedAt)];
  return { json, text: workflow ? [...text, field("workflow", workflow)] : text };
};

interface PresentFlags {
  interactive?: boolean;
  approve?: boolean;
  lifetime?: number;
  open: boolean;
}

/** The server keeps the process alive after this has printed. It has nothing to tidy, so a signal may simply end it. */
export const present: Handler<PresentFlags> = async ({ args: [id = ""], flags, workspace, terminal }) => {
  const { interactive, approve, lifetime, open } = flags;
  if (lifetime && !interactive) {
    throw new UsageError("USAGE", "A static reference has no lifetime", { hint: "Add --interactive." });
  }
  const json = await presentArtifact(id, {
    ...workspace,
    interactive,
    approve,
    open,
    lifetimeSeconds: lifetime,
    onRefused: (diagnostic) => terminal.report([diagnostic]),
  });
  const text = reference(json.artifact, json.url);
  if (!json.expiresAt) return { json, text };
  const until = new Date(json.expiresAt).toTimeString().slice(0, 8);
  return { json, text: [...text, `Serving to this machine alone until ${until}. Ctrl-C ends it.`] };
};
