import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from '../base/variables';
import type { SessionRow } from '../db';
import { compareWithMain } from '../environment';
import type { Session } from './session';

/** Where a session's agent and shells start. That is the top if the chosen folder is not there, as an ignored one is not. */
export function workingFolder({ cwd, startIn }: SessionRow): string {
  const folder = path.join(cwd, startIn);
  return existsSync(folder) ? folder : cwd;
}

/** A path of a snapshot, as the agent would name it from its own folder. */
export function pathForAgent(row: SessionRow, file: string): string {
  if (!file || !row.startIn || path.isAbsolute(file)) return file;
  return path.relative(workingFolder(row), path.join(row.cwd, file)).replaceAll(path.sep, '/');
}

/** What the user's `.envrc` does in the main checkout. */
export async function loadInMain({ context: { environments }, root, row }: Session, signal: AbortSignal) {
  return environments.loadInMain(await environments.ofSession(row), root, path.join(root, row.startIn), signal);
}

/** The session's environment, with what direnv loads for that folder. */
export async function workingEnvironment(session: Session): Promise<Environment> {
  const { context, root, row, setup } = session;
  const folder = path.join(row.ownWorktree ? root : row.cwd, row.startIn);
  const worktree = row.ownWorktree ? { main: root, own: row.cwd } : undefined;
  const mainLoad = setup.takeMainLoad();
  const base = await context.environments.ofSession(row);
  const { env, problem } = await setup.cancellable((signal) =>
    context.environments.withEnvrc(base, folder, worktree, signal),
  );
  const warning = problem ?? (mainLoad && worktree && compareWithMain(mainLoad, env, worktree));
  if (warning) session.warn(warning);
  return env;
}
