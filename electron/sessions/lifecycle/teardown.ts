import type { BytePath } from '../../base/byte-paths';
import { runShellCommand } from '../../process';
import { preservingFiles } from '../../worktrees';
import type { LockedSession } from '../session';

const TIMEOUT_MINUTES = 10;
const LAST_LINES = 5;

/**
 * Runs the project's `teardown` in a worktree that is about to be removed, and returns what went wrong. What it deletes
 * of `kept` is put back.
 */
export async function tearDown(session: LockedSession, kept: BytePath[]): Promise<string[]> {
  const { teardown: run, status, problem, file } = session.context.configs.read(session.row.projectId);
  if (problem) return [`No teardown ran. ${problem}`];
  if (!run) return [];
  if (status !== 'trusted') return [`The teardown did not run, because ${file} is not trusted.`];
  const command = { name: 'teardown', run, timeoutSeconds: TIMEOUT_MINUTES * 60 };
  const [cwd, env] = [session.row.cwd, await session.environment()];
  const { outcome, output } = await preservingFiles(session, kept, 'deleted', () =>
    session.setup.cancellable((signal) => runShellCommand(command, { cwd, env, signal })),
  );
  if (outcome === 'passed') return [];
  const what = outcome === 'failed' ? 'failed' : `had not finished after ${TIMEOUT_MINUTES} minutes`;
  return [[`The teardown ${what}.`, ...output.trim().split('\n').slice(-LAST_LINES)].join('\n').trim()];
}
