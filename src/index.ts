// Every name here is a promise (docs/compatibility.md), so each is listed: none becomes public by sharing a file with one.
// A name that is clear only within its folder is spelled out with `as`.
export { type ResolveOptions, type ResolveResult, resolve } from "./air/resolve.js";
export { presentArtifact } from "./artifact/present.js";
export { renderArtifact } from "./artifact/render.js";
export { listArtifacts, showArtifact } from "./artifact/show.js";
export type {
  PresentArtifactOptions,
  PresentArtifactResult,
  RenderArtifactOptions,
  RenderedArtifact,
  RenderedArtifactKind,
  RenderedArtifactList,
  RenderedArtifactResult,
} from "./artifact/types.js";
export { auditSarif } from "./audit/sarif.js";
export type { AuditFinding, AuditResult, AuditSeverity } from "./audit/types.js";
export { type AuditOptions, audit } from "./authoring/audit.js";
export type { EvalMiss, EvalOptions, EvalResult, EvalScores } from "./authoring/eval-types.js";
export { evaluate } from "./authoring/evaluate.js";
export { type ExportOptions, type ExportResult, exportSkill } from "./authoring/export-skill.js";
export { newArtifact } from "./authoring/new-artifact.js";
export { type NewSkillOptions, type NewSkillResult, newSkill } from "./authoring/new-skill.js";
export type { NewArtifactKind, NewArtifactOptions, NewArtifactResult } from "./authoring/new-types.js";
export { type ValidateOptions, type ValidateResult, validate } from "./authoring/validate.js";
export type { Diagnostic, Severity } from "./base/diagnostics.js";
export type { Environment } from "./base/environment.js";
export { UsageError, UserError } from "./base/errors.js";
export type { ArtifactIds, SelectionRequest } from "./catalog/catalog.js";
export type { WorkspaceOptions } from "./config/workspace.js";
export {
  type ContextFile,
  type ProjectContext,
  type ProjectContextOptions,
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
export { type SkillIndexOptions, skillIndex } from "./disclosure/skill-index.js";
export type {
  CapabilityOptions,
  CapabilityReport,
  CapabilityStatus,
  IntegrationStatus,
  JournalEvent,
  LoadedSkill,
  ResourcePage,
  ShownSkill,
  SkillDetails,
  SkillMatch,
  StackedSkill,
  StackResource,
  StandingIndex,
} from "./disclosure/types.js";
export type { NativeUse, SkillUse } from "./disclosure/use-types.js";
export { doctor } from "./doctor/doctor.js";
export type {
  CheckResult as DoctorCheck,
  DoctorOptions,
  DoctorResult,
  Finding as DoctorFinding,
  HostReport as DoctorHost,
  Prerequisite as MotionPrerequisite,
} from "./doctor/types.js";
export { type FrontendCapabilityReport, frontendCapabilities } from "./frontend/capabilities.js";
export { checkFrontend, frontendSarif } from "./frontend/check/library.js";
export type {
  AppliedWaiver,
  FrontendCheckOptions,
  FrontendCheckResult,
  FrontendFinding,
  SkippedFile,
  UncheckedFile,
} from "./frontend/check/types.js";
export { frontendProfile } from "./frontend/profile/library.js";
export type {
  AspectProfile,
  DesignAspect,
  DesignToken,
  FrontendProfile,
  FrontendProfileOptions,
  ProfileEntry,
  UiLibrary,
} from "./frontend/profile/types.js";
export type { FrontendRenderOptions, FrontendRenderResult, PageProblem, Screenshot } from "./frontend/render/types.js";
export type {
  VisualDimension,
  VisualFinding,
  VisualReview,
  VisualReviewEvent,
  VisualReviewOptions,
  VisualReviewResult,
} from "./frontend/review/types.js";
export { readHistory } from "./history/read-history.js";
export type {
  HistoryOptions,
  HistoryResult,
  RecordedRun,
  UndoChange,
  UndoOptions,
  UndoResult,
} from "./history/types.js";
export { addPackage } from "./install/add.js";
export { aliasSkill } from "./install/alias-skill.js";
export { ejectSkill } from "./install/customise/eject.js";
export { disableSkills, enableSkills } from "./install/customise/switch-skills.js";
export type { EjectResult, SwitchResult } from "./install/customise/types.js";
export { type InitOptions, type InitResult, init } from "./install/init.js";
export { listPackages } from "./install/list-packages.js";
export { prunePackages } from "./install/prune.js";
export { removePackage } from "./install/remove.js";
export { stow } from "./install/stow/stow.js";
export type { StowOptions, StowPreview, StowResult, UnstowOptions, UnstowResult } from "./install/stow/types.js";
export { unstow } from "./install/stow/unstow.js";
export type {
  AddOptions,
  AddResult,
  AliasOffer,
  AliasResult,
  InstalledPackage,
  PackageJobOptions,
  PackageList,
  PackagePreview,
  PreviewHook,
  PreviewServer,
  PreviewSkill,
  PruneResult,
  RemoveOptions,
  RemoveResult,
} from "./install/types.js";
export { undo } from "./install/undo/undo.js";
export { outdatedPackages } from "./install/update/outdated.js";
export type {
  OutdatedResult,
  PackageStanding,
  PackageUpdate,
  SkillChange,
  UpdateOptions,
  UpdatePreview,
  UpdateResult,
} from "./install/update/types.js";
export { updatePackages } from "./install/update/update.js";
export { planLaunch } from "./launch/plan.js";
export { startHost } from "./launch/start.js";
export type { HostEnding, LaunchOptions, LaunchPlan, LaunchRole } from "./launch/types.js";
export { learn } from "./learn/learn.js";
export type {
  LearnDuplicate,
  LearnOptions,
  LearnProposal,
  LearnResult,
  LearnScope,
  ProposedFile,
} from "./learn/types.js";
export type { Layer, PackageOrigin, Provenance, SkillDigest } from "./library/digest.js";
export { revokeTrust, type TrustResult } from "./library/review-trust.js";
export type { ConfirmTrust, TrustRequest } from "./library/trust-request.js";
export { onboard } from "./onboard/onboard.js";
export type {
  ModelWork as OnboardModelWork,
  OnboardedSkill,
  OnboardOptions,
  OnboardPreview,
  OnboardResult,
} from "./onboard/types.js";
export { clean } from "./prepare/clean.js";
export type { PrepareOptions, RuleOffer as AllowRuleOffer } from "./prepare/options.js";
export { prepare } from "./prepare/prepare.js";
export type {
  Change as DeliveryChange,
  CleanOptions,
  DeliveredPart,
  DeliveredSkill,
  DeliveryResult,
  HostDelivery,
  HostForecast,
  ListingCost,
} from "./prepare/types.js";
export { probeHost } from "./probe/probe-host.js";
export type { ProbedContext, ProbedHook, ProbedServer, ProbedSkill, ProbeOptions, ProbeReport } from "./probe/types.js";
export type { ReportCounts, ReportOptions, ReportResult } from "./report/types.js";
export { writeReport } from "./report/write-report.js";
export { runScript } from "./scripts/run-script.js";
export type { ScriptEvent, ScriptOptions, ScriptResult, ScriptStep } from "./scripts/types.js";
export type { Capability, Phase, Resource, ResourceKind } from "./skill/manifest.js";
export type {
  PhaseStats,
  Tokens as TokenCounts,
  WorkflowFigures,
  WorkflowStats,
  WorkflowStatsOptions,
} from "./stats/types.js";
export { clearWorkflowStats, workflowStats } from "./stats/workflow-stats.js";
export { projectStatus } from "./status/status.js";
export type { DeliveryStatus, NextStep, ProjectStatus } from "./status/types.js";
export { trustRepository } from "./trust.js";
export { freshEvidence } from "./verify/evidence.js";
export { verify } from "./verify/run-checks.js";
export type {
  Check,
  CheckKind,
  CheckOutcome,
  CheckReport,
  FreshEvidenceResult,
  VerifyEvent,
  VerifyOptions,
  VerifyResult,
} from "./verify/types.js";
export { advanceWorkflow } from "./workflow/advance.js";
export { approveWorkflow } from "./workflow/approve.js";
export { closeWorkflow } from "./workflow/close.js";
export { workflowContext } from "./workflow/context.js";
export { renderFrontend } from "./workflow/frontend/render.js";
export { reviewFrontend } from "./workflow/frontend/visual-review.js";
export { resumeWorkflow } from "./workflow/resume.js";
export {
  addFinding,
  buildReviewPackage,
  disposeFindings,
  listFindings,
  recordReview,
} from "./workflow/review/manage.js";
export { runReview } from "./workflow/review/run.js";
export type {
  AddFindingOptions,
  DisposeFindingsOptions,
  FiledFinding,
  FindingDisposition as ReviewDisposition,
  FindingSeverity as ReviewSeverity,
  RecordReviewOptions,
  ReviewFinding,
  ReviewPackage,
  ReviewReport,
  ReviewResult,
  ReviewRun,
  ReviewVerdict,
  RunReviewOptions,
} from "./workflow/review/types.js";
export { startWorkflow } from "./workflow/start.js";
export { listWorkflows, workflowStatus } from "./workflow/status.js";
export type {
  AdvanceWorkflowOptions,
  ApproveWorkflowOptions,
  Complexity,
  Risk,
  StartWorkflowOptions,
  WorkflowClassification,
  WorkflowContext,
  WorkflowContextOptions,
  WorkflowDocument,
  WorkflowGate,
  WorkflowList,
  WorkflowOptions,
  WorkflowReport,
  WorkflowResult,
  WorkflowState,
  WorkflowStep,
  WorkflowSummary,
} from "./workflow/types.js";
