import type { Check, ProjectConfig } from '../../../../shared/checks';
import { Refusal } from '../../../base/refusal';
import type { Context } from '../../../sessions';

/** Why a project's checks cannot run. Null if they can, or if it has none. */
export function obstacleIn(config: ProjectConfig): string | null {
  if (config.status !== 'untrusted' || config.checks.length === 0) return config.problem;
  return `The commands in ${config.file} are not trusted, so no check runs. See them and allow them with \`turnwise trust\`.`;
}

/** Why the checks cannot run, which includes that those that the user trusted are gone. */
export function checksObstacle({ configs, database }: Context, projectId: string): string | null {
  const config = configs.read(projectId);
  const [trust] = database.trust.select({ projectId });
  const lost = trust?.hadChecks && config.checks.length === 0;
  return (
    obstacleIn(config) ??
    (lost
      ? `The checks that you trusted are gone from ${config.file}. If you meant that, run \`turnwise trust\`.`
      : null)
  );
}

/** Refuses unless the project has checks that may run. */
export function trustedChecks({ configs }: Context, projectId: string): Check[] {
  const config = configs.read(projectId);
  if (config.status === 'trusted' && config.checks.length > 0) return config.checks;
  const none = `This project has no checks. Add some to ${config.file}; \`turnwise check --suggest\` has ideas.`;
  throw new Refusal(obstacleIn(config) ?? none);
}
