import { findOnPath } from "../../base/environment.js";
import { groupBy } from "../../base/records.js";
import { nameSome, shellWord } from "../../base/text.js";
import { adopt, type Check, type Fault, fault } from "../check.js";
import { describeRegistration } from "../registrations.js";
import { lacksPlan, type Survey } from "../survey.js";
import { saidAbout } from "../topics.js";

function forGit({ env, library }: Survey): Fault[] {
  const { projectPackages = [], globalPackages = [], catalogs } = library ?? {};
  const fetched = [projectPackages, globalPackages, catalogs?.project?.remotes, catalogs?.personal?.remotes];
  if (!fetched.some((sources) => sources?.length) || findOnPath("git", env)) return [];
  const hint = "Install git, and put its folder on PATH.";
  return [fault("error", "GIT_MISSING", "git is not on PATH, so packages cannot be fetched or updated", { hint })];
}

function forRegistrations({ env, registrations }: Survey): Fault[] {
  const named = registrations.filter(
    ({ program, delivered }) => program && (program === "node" || !delivered?.secrets),
  );
  return [...groupBy(named, ({ program = "" }) => program)]
    .filter(([program]) => !findOnPath(program, env))
    .map(([program, users]) => {
      const message = `${program} is not on PATH, and is started by ${nameSome([...new Set(users.map(describeRegistration))], 3)}`;
      const files = [...new Set(users.flatMap(({ delivered, path }) => (delivered ? [] : [path])))];
      const otherwise = users.some(({ delivered }) => delivered)
        ? ""
        : `, or correct the command in ${nameSome(files)}`;
      const hint = `Install ${shellWord(program)} on the PATH that you start the host with${otherwise}.`;
      return fault("error", "COMMAND_NOT_ON_PATH", message, { hint });
    });
}

export const commands: Check = {
  id: "commands",
  title: "Commands on PATH",
  run: (survey) => [
    ...saidAbout("commands", survey.deliveries).map((diagnostic) => adopt(diagnostic)),
    ...forGit(survey),
    ...forRegistrations(survey),
  ],
  isPartial: lacksPlan,
};
