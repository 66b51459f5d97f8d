// Puts what a landing would write before the guard, in the project's repository and in each submodule that moves.
import type { Revert } from '../../../../shared/landing';
import type { FileChange } from '../../../../shared/snapshots';
import { toBytes } from '../../../base/byte-paths';
import { MODE } from '../../../snapshots';
import { listChanges } from '../repository/trees';
import type { RepositoryHistory } from '../work/repository-history';
import { SubmoduleHistory } from '../work/submodule-history';
import { listBaseChanges } from './base-changes';
import { findReverts } from './reverts';

/** The commits from elsewhere that going from the base at `tip` to `tree` would take back, in all files or in `only`. */
export async function findLandingReverts(
  past: RepositoryHistory,
  tip: string,
  tree: string,
  only?: Set<string>,
): Promise<Revert[]> {
  const { git } = past;
  const changes = (await listChanges(git, tip, tree)).filter(({ path }) => only?.has(path) ?? true);
  const reverts = await findReverts(past, [tip], {
    changes,
    isLanding: true,
    idOf: (blob) => blob,
    convert: async (_, version) => version,
    lines: (version) => past.texts.lines(version),
    async addedLines() {
      const { output } = await git.run(['diff-tree', '-r', '-M', '--patch', '--unified=0', tip, tree]);
      return Array.from(output.toString('latin1').matchAll(/^\+(.*)/gm), ([, line]) => line!);
    },
  });
  // Where the base's move of a submodule is taken back, the commits that it brought need not be named too.
  const named = new Set(reverts.flatMap(({ files }) => files));
  for (const change of changes.filter(({ path }) => !named.has(path)))
    reverts.push(...(await insideSubmodule(past, tip, tree, change)));
  return reverts;
}

async function insideSubmodule(past: RepositoryHistory, tip: string, tree: string, change: FileChange) {
  const { path, oldPath, before, after } = change;
  if (before?.mode !== MODE.submodule || after?.mode !== MODE.submodule) return [];
  const clones = await past.clonesOf(tree, toBytes(path));
  for (const clone of [clones.own, clones.main]) {
    if (!clone || !(await clone.resolveAll([before.blob, after.blob])).every(Boolean)) continue;
    const name = toBytes(oldPath ?? path);
    const moves = (await listBaseChanges(past, [tip], [name])).get(name)!;
    const first = moves.findLast(({ origin }) => origin !== 'older' && origin !== 'recent');
    const atStart = await linkIn(past, oldPath ?? path);
    const inner = new SubmoduleHistory(
      clone,
      {
        ...clones,
        // The base may have added the submodule only after the session began.
        baseCommit: atStart ?? (first?.before ?? first?.after ?? before).blob,
        head: after.blob,
        landed: moves.filter(({ origin }) => origin === 'landed' || origin === 'own'),
      },
      past.startedAt,
    );
    // What the submodule's other authors take back in commits that the session only fetched is their own decision.
    const changed = await inner.changedSince(before.blob);
    const reverts = changed.size > 0 ? await findLandingReverts(inner, before.blob, after.blob, changed) : [];
    return reverts.map((revert) => ({ ...revert, files: revert.files.map((file) => `${path}/${file}`) }));
  }
  return [];
}

/** The commit that a submodule was at when the session began. */
async function linkIn({ git, baseCommit }: RepositoryHistory, folder: string) {
  const entry = await git.text(['ls-tree', '--full-tree', baseCommit, '--', `:(literal)${folder}`], {
    expect: [0, 128],
  });
  return /^160000 commit (\w+)/.exec(entry)?.[1];
}
