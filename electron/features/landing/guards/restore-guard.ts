import path from 'node:path';
import type { Revert } from '../../../../shared/landing';
import type { FileChange } from '../../../../shared/snapshots';
import type { RestoreResult } from '../../../../shared/turns';
import { inSentence, listSome, shortened } from '../../../../shared/words';
import { asAbsent, UserGit } from '../../../git';
import type { LockedSession, Sessions } from '../../../sessions';
import { LandingContext } from '../work/context';
import { asAdded, SessionHistory } from '../work/history';
import { hasRepository } from '../repository/nested';
import { goneFromCheckout, mayBeWork, movedFileHazard } from './moved-from-checkout';
import { findReverts } from './reverts';
import { defaultBranch, localBranch } from '../target/target';
import { splitLines, without } from '../repository/text-cache';

/** Runs a restore, unless it is not forced and would take back what the base or the main checkout had from elsewhere. */
export async function guardedRestore(
  sessions: Sessions,
  session: LockedSession,
  { dryRun, force }: { dryRun: boolean; force: boolean },
  restore: (options: { dryRun: boolean; goneFromCheckout: string[] }) => Promise<RestoreResult>,
): Promise<RestoreResult> {
  const main = UserGit.in(session.root, await session.context.environments.ofSession(session.row));
  const context = new LandingContext(sessions, session, main);
  const base = force ? null : await movedBase(context).catch(asAbsent);
  const gone = goneFromCheckout(session);
  const run = (dryRun: boolean) => restore({ dryRun, goneFromCheckout: mayBeWork(gone) });
  if (force || (!base && gone.length === 0)) return run(dryRun);
  const preview = await run(true);
  if (preview.status !== 'preview') return preview;
  const reason =
    (await movedFileHazard(session, gone, preview.changes)) ??
    (base && (await revertHazard(context, base, preview.changes)));
  if (reason) return { status: 'refused', reason, forceable: true };
  return dryRun ? preview : run(false);
}

interface Base {
  name: string;
  /** The base branch's own commit and its upstream's. */
  tips: string[];
  /** The session's. */
  head: string;
}

/** Null while the base is where the session began, and so has nothing from elsewhere. */
async function movedBase(context: LandingContext): Promise<Base | null> {
  const { git, session, landings } = context;
  const { row } = session;
  const base = context.present && hasRepository(row.cwd) && (await localBranch(git, defaultBranch(row, landings)));
  // On the base itself, other people's work comes only by a pull, which every restore looks for.
  if (!base || base.name === row.branch) return null;
  const [head, upstream] = await Promise.all([git.resolve('HEAD'), git.resolve(`${base.name}@{upstream}`)]);
  const tips = [...new Set([base.tip, upstream ?? base.tip])];
  return head && tips.some((tip) => tip !== row.baseCommit) ? { name: base.name, tips, head } : null;
}

const describeRevert = ({ commit, author, subject, files }: Revert) =>
  inSentence(`${commit.slice(0, 7)} “${shortened(subject, 72)}” by ${author} (${listSome(files, 3)})`);

async function revertHazard(context: LandingContext, { name, tips, head }: Base, all: FileChange[]) {
  const changes = all.filter((change) => !path.isAbsolute(change.path));
  if (changes.length === 0) return undefined;
  const store = await context.session.store();
  const reverts = await findReverts(new SessionHistory(context, [head]), tips, {
    changes,
    idOf: await store.repositoryIds(
      head,
      changes.flatMap(({ after }) => after?.blob ?? []),
    ),
    convert: async (file, version) => version && asAdded(context, file, version),
    lines: async (version) => (version ? splitLines(await store.bytes(version.blob)) : []),
    async addedLines() {
      const added: string[][] = [];
      for (const { before, after } of changes.filter(({ binary }) => !binary)) {
        added.push(without(await store.lines(after?.blob), await store.lines(before?.blob)));
      }
      return added.flat();
    },
  });
  if (reverts.length === 0) return undefined;
  return `This restore takes back work that ${name} has from elsewhere: ${listSome(reverts.map(describeRevert), 3)}. Landing it could revert that work.`;
}
