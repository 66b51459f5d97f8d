import type { Revert } from '../../../../shared/landing';
import { ROOT, toBytes, toText, type BytePath } from '../../../base/byte-paths';
import { parseEdits, type Edit, type ReflogEntry, type UserGit } from '../../../git';
import type { RepositoryHistory } from '../work/repository-history';
import { listFiles, type Version } from '../repository/trees';
import { userName } from '../repository/user-name';
import { LATEST_OF_A_FILE, listOlderCommits } from './older-commits';

/** What others brought to the base this shortly before the session is guarded much like what came during it. */
const RECENT_SECONDS = 14 * 24 * 60 * 60;
/** A cherry-pick is logged otherwise, even one that was committed by hand. */
const WRITTEN_HERE = /^(commit( \((amend|initial)\))?|revert):/;

/** What one commit of the base did to one file. */
export interface BaseChange extends Omit<Revert, 'files'> {
  before: Version;
  after: Version;
  /** The name that the commit took from the file, if it renamed it. */
  oldPath: BytePath | null;
  /** For a merge, the file in its second parent. `before` is that of its first. */
  merged: Version;
  /** `landed` and `own` are the session's. `older` was there when it began, and so was `recent`, which is new and not the user's. */
  origin: 'landed' | 'own' | 'older' | 'recent' | 'elsewhere';
  /** It is `older`, and among the last that changed its file before the session. A stale copy lacks those first. */
  isLatest: boolean;
}

/**
 * The changes that the history of `tips` made to `files`, by the names that those have now, newest first. Those that
 * are `edited` get their latest changes however old they are.
 */
export async function listBaseChanges(
  past: RepositoryHistory,
  tips: string[],
  files: BytePath[],
  edited: BytePath[] = [],
) {
  const { git } = past;
  const start = (await git.resolve(past.baseCommit)) ?? past.heads[0]!;
  const [since, named, landed, renames, user] = await Promise.all([
    git.lines(['rev-list', ...tips, '--not', start, '--']),
    revertedByName(past, tips),
    past.landedCommits(),
    listFiles(git, start, tips[0]!),
    userName(git),
  ]);
  const oldNames = new Map(renames.map(({ path, oldPath }) => [toBytes(path), oldPath ? toBytes(oldPath) : undefined]));
  const { older, recent } = await listOlderCommits(
    git,
    { start, tips, since: past.startedAt - RECENT_SECONDS },
    edited.map((file) => oldNames.get(file) ?? file),
  );
  const arrived = new Set([...since, ...named]);
  const writtenIn = (log: ReflogEntry[]) =>
    log.filter(({ action }) => WRITTEN_HERE.test(action)).map(({ commit }) => commit);
  // The same change, committed in the same second, is the same commit.
  const inCheckout = new Set(writtenIn(await past.mainReflog()));
  const written = writtenIn(await past.reflog()).filter((commit) => !inCheckout.has(commit));
  const commits = await readCommits(
    git,
    [...new Set([...since, ...older, ...named, ...landed.keys(), ...written])],
    landed,
  );
  // A rebase or a cherry-pick keeps the author, the date and the subject, and only the copy is committed later.
  const originals = new Set(
    written.flatMap((id) => (commits.get(id)?.isCopy === false ? commits.get(id)!.signature : [])),
  );
  const onBase = new Set([...arrived, ...older, ...landed.keys()]);

  const changes = new Map<BytePath, BaseChange[]>(files.map((file) => [file, []]));
  const nameNow = new Map(
    files.flatMap((file) => [[oldNames.get(file) ?? file, file] as const, [file, file] as const]),
  );
  for (const [commit, { author, subject, signature, isCopy, edits }] of commits) {
    if (!onBase.has(commit)) continue;
    const foreign = arrived.has(commit) ? 'elsewhere' : recent.has(commit) && author !== user ? 'recent' : 'older';
    const isOwn = written.includes(commit) || (isCopy && originals.has(signature));
    const origin = landed.has(commit) ? 'landed' : isOwn ? 'own' : foreign;
    for (const file of new Set([...edits.keys()].flatMap((path) => nameNow.get(path) ?? []))) {
      const [now, old] = [edits.get(file), edits.get(oldNames.get(file) ?? ROOT)];
      const [before, after] = [(old ?? now)!.before, (now ?? old)!.after];
      const history = changes.get(file)!;
      history.push({
        commit,
        author,
        subject,
        origin,
        isLatest: origin === 'older' && history.filter(({ isLatest }) => isLatest).length < LATEST_OF_A_FILE,
        before,
        after,
        merged: now?.merged ?? null,
        oldPath: now && old ? old.path : null,
      });
    }
  }
  return changes;
}

/** The commits of the base on which the session ran `git revert`, however old they are. */
async function revertedByName(past: RepositoryHistory, tips: string[]) {
  const { git, heads } = past;
  const messages = await git.text(['log', '--no-show-signature', '--format=%b', ...heads, '--not', ...tips, '--']);
  const names = Array.from(messages.matchAll(/^This reverts commit ([0-9a-f]{7,})/gm), ([, name]) => name!);
  const commits: string[] = [];
  const reverting = await past.reverting();
  for (const name of reverting ? [...names, reverting] : names) {
    const commit = await git.resolve(name);
    if (!commit || (await git.countCommits(commit, tips)) > 0) continue;
    // Of a merge, the commits that it brought in.
    commits.push(...(await git.lines(['rev-list', '--no-merges', '--ignore-missing', commit, `^${commit}^`, '--'])));
  }
  return commits;
}

interface Commit {
  author: string;
  subject: string;
  /** The same for a commit and its copies. */
  signature: string;
  isCopy: boolean;
  edits: Map<BytePath, Edit & { merged?: Version }>;
}

/** A merge lists the files that differ from both parents, as "::mode mode mode blob blob blob MM". */
function parseRecord(head: BytePath, path: BytePath) {
  if (!head.startsWith('::')) return parseEdits([head, path]);
  const parts = head.slice(2).split(' ');
  const [before, merged, after] = [0, 1, 2].map((side) => ({ mode: parts[side]!, blob: parts[side + 3]! }));
  const allFiles = [before, merged, after].every((version) => version?.mode.startsWith('100'));
  return parts.length === 7 && allFiles ? [{ path, before: before!, merged, after: after! }] : [];
}

async function readCommits(git: UserGit, ids: string[], parents: Map<string, string>) {
  const commits = new Map<string, Commit>();
  if (ids.length === 0) return commits;
  const input = `${ids.join('\n')}\n`;
  const describe = ['--no-walk=unsorted', '--stdin', '--no-show-signature', '--encoding=UTF-8', '-z'];
  for (const record of (await git.text(['log', ...describe, '--format=%H%n%aN%n%at%n%ct%n%s'], { input })).split(
    '\0',
  )) {
    const [id = '', author = '', at, committedAt, subject = ''] = record.split('\n');
    if (id)
      commits.set(id, {
        author,
        subject,
        signature: `${author} ${at} ${subject}`,
        isCopy: at !== committedAt,
        edits: new Map(),
      });
  }
  const diff = [
    'diff-tree',
    '--stdin',
    '--root',
    '-c',
    '--raw',
    '-r',
    '-z',
    '--no-renames',
    '--ignore-submodules=none',
  ];
  const fields = await git.fields(diff, {
    input: ids.map((id) => `${id} ${parents.get(id) ?? ''}`.trim() + '\n').join(''),
  });
  for (let index = 0, id = ''; index < fields.length; index++) {
    const head = fields[index]!;
    if (!head.startsWith(':')) id = head;
    // The files that are asked for were named by text, in which a name that is not UTF-8 has changed.
    else
      for (const edit of parseRecord(head, toBytes(toText(fields[++index]!))))
        commits.get(id)?.edits.set(edit.path, edit);
  }
  return commits;
}
