// A twin of a repository shares its objects, hooks and config, and has a copy of its refs.
import { cp, mkdir, readdir, rm, stat, symlink, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { UserGit } from '../../../git';
import { gitDirsOf } from '../../../snapshots';

/** In the repository's own git folder, so that an `includeIf "gitdir:…"` with the user's identity still applies. */
const NAME = 'turnwise-landing';
/** Git's own folders that the twin has for itself, or does without. Those of other tools, such as LFS, are shared. */
const UNSHARED = /^(refs|reftable|logs|worktrees|rebase-.*|sequencer|fsmonitor.*|turnwise-landing)$/;

const quoted = (value: string) => `"${value.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

const gitFolderOf = (git: UserGit) => path.join(gitDirsOf(git.cwd).common, NAME);

/** Makes `folder` an empty checkout of a twin, on `branch`, which is at `start` there. */
export async function makeTwin(git: UserGit, folder: string, branch: string, start: string): Promise<void> {
  const [{ own, common }, twin] = [gitDirsOf(git.cwd), gitFolderOf(git)];
  await Promise.all([mkdir(path.join(twin, 'refs'), { recursive: true }), mkdir(folder, { recursive: true })]);
  for (const name of await readdir(common)) {
    const [from, to] = [path.join(common, name), path.join(twin, name)];
    if (name === 'shallow') await cp(from, to);
    else if (!UNSHARED.test(name) && (await stat(from).catch(() => null))?.isDirectory())
      await symlink(from, to, 'junction');
  }

  const ref = `refs/heads/${branch}`;
  const refs = (await git.run(['for-each-ref', '--format=%(objectname) %(refname)'])).output;
  await writeFile(path.join(twin, 'packed-refs'), refs);
  await mkdir(path.dirname(path.join(twin, ref)), { recursive: true });
  await writeFile(path.join(twin, ref), `${start}\n`);
  await writeFile(path.join(twin, 'HEAD'), `ref: ${ref}\n`);

  const included = [path.join(common, 'config'), path.join(own, 'config.worktree')];
  const config = [
    '[include]',
    ...included.map((file) => `path = ${quoted(file)}`),
    '[core]\nrepositoryFormatVersion = 1\nbare = false\nfsmonitor = false',
    // The twin does not know all that needs the shared objects, so nothing there may prune them.
    `[extensions]\npreciousObjects = true\nobjectFormat = ${start.length > 40 ? 'sha256' : 'sha1'}`,
    '[gc]\nauto = 0\n[maintenance]\nauto = false\n',
  ];
  await writeFile(path.join(twin, 'config'), config.join('\n'));
  await writeFile(path.join(folder, '.git'), `gitdir: ${twin}\n`);
}

export async function removeTwin(git: UserGit, folder: string): Promise<void> {
  for (const each of [folder, gitFolderOf(git)]) await rm(each, { recursive: true, force: true, maxRetries: 3 });
}
