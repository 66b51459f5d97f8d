import { concatBytes, onDisk, statOf, toBytes, toText } from '../base/byte-paths';
import { Refusal } from '../base/refusal';
import { findPipe, gitDirsOf } from '../snapshots';
import type { Session } from './session';

const RULE_FILES = /(^|\/)\.git(ignore|attributes|modules)$/;

const refusalOf = (pipe: string) =>
  new Refusal(`${pipe} is a named pipe, which git cannot read. Remove it and try again.`);

/** For a checkout that no session watches yet. */
export function refusePipeInGit(checkout: string): void {
  const pipe = findPipe(gitDirsOf(checkout));
  if (pipe) throw refusalOf(pipe);
}

/** Git would wait for ever on a named pipe in the place of one of its rule files, with the session's lock held. */
export async function refuseNamedPipes(session: Session): Promise<void> {
  const { cwd, expired } = session.row;
  await session.watching?.refreshBaseline();
  await session.watching?.latestWritten();
  const inGit = session.watching?.shared.folder.main.pipeInGit();
  if (inGit) throw refusalOf(inGit);
  const { latest } = session.row;
  const unseen = latest && !expired ? await (await session.store()).unseenPaths(latest).catch(() => []) : [];
  const names = [
    toBytes('.gitignore'),
    ...unseen.map((path) => (path.endsWith('/') ? concatBytes(path, '.gitignore') : path)),
  ];
  for (const name of names.filter((one) => RULE_FILES.test(one))) {
    let isPipe = false;
    try {
      isPipe = !!statOf(onDisk(cwd, name))?.isFIFO();
    } catch {
      // Git cannot open it either.
    }
    if (isPipe) throw refusalOf(toText(name));
  }
}
