import type { LandingMode, LandingPlan, LandingWay } from '../../../shared/landing';
import type { TurnKey } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';
import { currentWorkspace } from '../../engine/workspace';
import { api } from '../../engine/connection';

/** What the user has chosen in the Land dialog. */
export interface LandChoice extends LandingWay {
  into?: string;
  includeOutside?: boolean;
  includeUncommitted?: boolean;
  only?: string[];
  turns?: TurnKey[];
}

/** A session goes on as it last landed, and a new one as its project last did. */
export function lastWay({ projectId, landed, pullRequest }: Session, asked?: LandingMode): LandingWay {
  const { mode, history } = currentWorkspace().preferences.landingWays[projectId] ?? {
    mode: 'squash',
    history: 'keep',
  };
  return { mode: asked ?? landed?.mode ?? (pullRequest ? 'pr' : mode), history };
}

export function rememberWay({ projectId }: Session, { mode, history }: LandingWay): Promise<unknown> {
  const { landingWays } = currentWorkspace().preferences;
  return api.preferences.update({ landingWays: { ...landingWays, [projectId]: { mode, history } } });
}

/** Whether a plan has a commit that takes the message of the whole. */
export const hasOneMessage = ({ mode, kept, commits }: LandingPlan) =>
  mode === 'merge' || kept.length + commits.length === 0;
