import { concatBytes, onDisk, statOf, toBytes, toText } from '../base/byte-paths';
import { Refusal } from '../base/refusal';
import type { Session } from './session';

const RULE_FILES = /(^|\/)\.git(ignore|attributes|modules)$/;

/** Git would wait for ever on a named pipe in the place of one of its rule files, with the session's lock held. */
export async function refuseNamedPipes(session: Session): Promise<void> {
  const { cwd, expired } = session.row;
  await session.watching?.refreshBaseline();
  await session.watching?.latestWritten();
  const inGit = session.watching?.shared.folder.main.pipeInGit();
  if (inGit) throw new Refusal(`${inGit} is a named pipe, which git cannot read. Remove it and try again.`);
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
    if (isPipe) throw new Refusal(`${toText(name)} is a named pipe, which git cannot read. Remove it and try again.`);
  }
}
