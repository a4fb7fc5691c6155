export { type ResolveOptions, type ResolveResult, resolve } from "./air/resolve.js";
export { presentArtifact } from "./artifact/present.js";
export { renderArtifact } from "./artifact/render.js";
export { listArtifacts, showArtifact } from "./artifact/show.js";
export type * from "./artifact/types.js";
export { toSarif } from "./audit/sarif.js";
export type * from "./audit/types.js";
export { type AuditOptions, audit } from "./authoring/audit.js";
export type * from "./authoring/eval-types.js";
export { evaluate } from "./authoring/evaluate.js";
export { type ExportOptions, type ExportResult, exportSkill } from "./authoring/export-skill.js";
export { newArtifact } from "./authoring/new-artifact.js";
export { type NewSkillOptions, type NewSkillResult, newSkill } from "./authoring/new-skill.js";
export type * from "./authoring/new-types.js";
export { type ValidateOptions, type ValidateResult, validate } from "./authoring/validate.js";
export type { Diagnostic, Severity } from "./base/diagnostics.js";
export { UsageError, UserError } from "./base/errors.js";
export type { ArtifactIds, SelectionRequest } from "./catalog/catalog.js";
export type { WorkspaceOptions } from "./config/workspace.js";
export {
  type ContextFile,
  type ContextOptions,
  type ProjectContext,
  projectContext,
} from "./context/project-context.js";
export {
  type Library,
  type LibraryOptions,
  type LoadOptions,
  type MatchOptions,
  openLibrary,
} from "./disclosure/open-library.js";
export { type Journal, type JournalOptions, readJournal } from "./disclosure/read-journal.js";
export { type IndexOptions, skillIndex } from "./disclosure/skill-index.js";
export type { NativeUse, SkillUse } from "./disclosure/skill-use.js";
export type * from "./disclosure/types.js";
export { doctor } from "./doctor/doctor.js";
export type * from "./doctor/types.js";
export { type FrontendCapabilityReport, frontendCapabilities } from "./frontend/capabilities.js";
export { checkFrontend, frontendSarif } from "./frontend/check/library.js";
export type * from "./frontend/check/types.js";
export { frontendProfile } from "./frontend/profile/library.js";
export type * from "./frontend/profile/types.js";
export { trustWithCommands as trustRepository } from "./frontend/render/permission.js";
export type * from "./frontend/render/types.js";
export type * from "./frontend/review/types.js";
export { readHistory } from "./history/read-history.js";
export type * from "./history/types.js";
export { addPackage } from "./install/add.js";
export { aliasSkill } from "./install/alias-skill.js";
export { ejectSkill } from "./install/customise/eject.js";
export { disableSkills, enableSkills } from "./install/customise/switch-skills.js";
export type * from "./install/customise/types.js";
export { type InitOptions, type InitResult, init } from "./install/init.js";
export { listPackages } from "./install/list-packages.js";
export { outdatedPackages } from "./install/outdated.js";
export { prunePackages } from "./install/prune.js";
export { removePackage } from "./install/remove.js";
export { stow } from "./install/stow/stow.js";
export type * from "./install/stow/types.js";
export { unstow } from "./install/stow/unstow.js";
export type * from "./install/types.js";
export { undo } from "./install/undo/undo.js";
export { updatePackages } from "./install/update.js";
export { planLaunch } from "./launch/plan.js";
export { startHost } from "./launch/start.js";
export type * from "./launch/types.js";
export { learn } from "./learn/learn.js";
export type * from "./learn/types.js";
export type * from "./library/digest.js";
export { revokeTrust, type TrustResult } from "./library/review-trust.js";
export type * from "./library/trust-request.js";
export { onboard } from "./onboard/onboard.js";
export type * from "./onboard/types.js";
export { clean } from "./prepare/clean.js";
export type { PrepareOptions, RuleOffer, RuleOptions } from "./prepare/options.js";
export { prepare } from "./prepare/prepare.js";
export type * from "./prepare/types.js";
export { probeHost } from "./probe/probe-host.js";
export type * from "./probe/types.js";
export { runScript } from "./scripts/run-script.js";
export type * from "./scripts/types.js";
export type { Capability, Phase, Resource, ResourceKind } from "./skill/manifest.js";
export type * from "./stats/types.js";
export { clearWorkflowStats, workflowStats } from "./stats/workflow-stats.js";
export { freshEvidence } from "./verify/evidence.js";
export { verify } from "./verify/run-checks.js";
export type * from "./verify/types.js";
export { advanceWorkflow } from "./workflow/advance.js";
export { approveWorkflow } from "./workflow/approve.js";
export { closeWorkflow } from "./workflow/close.js";
export { workflowContext } from "./workflow/context.js";
export { renderFrontend } from "./workflow/frontend/render.js";
export { reviewFrontend } from "./workflow/frontend/visual-review.js";
export { resumeWorkflow } from "./workflow/resume.js";
export { addFinding, disposeFindings, listFindings, recordReview, reviewPackage } from "./workflow/review/manage.js";
export { runReview } from "./workflow/review/run.js";
export type * from "./workflow/review/types.js";
export { startWorkflow } from "./workflow/start.js";
export { listWorkflows, workflowStatus } from "./workflow/status.js";
export type * from "./workflow/types.js";
