import type { Turn } from '../../shared/turns';
import { Refusal } from '../refusal';
import { landingWarnings } from '../verify/warnings';
import { listOnceIgnored } from './ignored';
import { Past } from './past';
import type { Site } from './site';
import { listSpans, type Span } from './steps';
import { withUncommittable } from './uncommittable';
import { readBranch, readWork, withIndexCopy, type Work } from './work';

/** A session at one moment. */
export interface Moment {
  work: Work;
  past: Past;
  turns: Turn[];
  /** Its last snapshot. Null once they have expired. */
  snapshot: string | null;
  /** Null without the snapshots, or without the worktree whose filters they must go through. */
  spans: Span[] | null;
  warnings: string[];
}

export async function readMoment(site: Site): Promise<Moment> {
  const { session, git } = site;
  const { cwd, branch, baseCommit, ownWorktree, onlyCopy } = session.row;
  if (site.present) {
    return site.atRest(async (shared) => {
      const snapshot = shared && (await shared.folder.capture());
      const withheld = await listOnceIgnored(site, snapshot);
      const work = await withIndexCopy(git, (apart) => readWork(apart, baseCommit, withheld));
      const warnings = await landingWarnings(site.context, session, snapshot);
      const spans = snapshot ? listSpans(session, snapshot) : null;
      return { work, past: new Past(site, work.heads), turns: session.timeline.turns(), snapshot, spans, warnings };
    });
  }
  if (!ownWorktree || !branch) throw new Refusal(`The folder ${cwd} is gone. Put it back first.`);
  if (onlyCopy) throw new Refusal('The worktree is gone, with work that its branch lacks. Resume the session first.');
  const warnings = await landingWarnings(site.context, session, session.row.latest);
  const snapshot = session.row.expired ? null : session.row.latest;
  const committed = await readBranch(git, branch, await listOnceIgnored(site, snapshot));
  const work = await withUncommittable(site, committed, snapshot);
  return { work, past: new Past(site, work.heads), turns: session.timeline.turns(), snapshot, spans: null, warnings };
}
