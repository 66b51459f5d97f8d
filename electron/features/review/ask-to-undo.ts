import { isAbsolute } from 'node:path';
import type { QueuedPrompt } from '../../../shared/workspace';
import { decodeUtf8 } from '../../base/decoding';
import { Refusal } from '../../base/refusal';
import { snapshotsOf, type Session } from '../../sessions';
import { prefixOf, type SnapshotRange, type Store } from '../../snapshots';
import { forecastUndo } from './forecast';
import { undoPrompt } from './prompts';

export async function askToUndo(session: Session, n: number, file?: string): Promise<QueuedPrompt> {
  const turn = session.timeline.turn(n);
  const forecast = await forecastUndo(session, n);
  const conflicts = forecast.status === 'conflict' ? forecast.files.filter((path) => path === (file ?? path)) : [];
  const patch = await readablePatch(await session.store(), snapshotsOf(turn), file);
  if (!patch) throw new Refusal(`Turn ${n} did not change ${file ?? 'any file'}.`);
  return session.askAgent(undoPrompt(turn, file, patch, conflicts));
}

/** Every folder's patch, or one file's, without the bodies of binary files. */
async function readablePatch(store: Store, span: SnapshotRange, file: string | undefined) {
  const [before, after] = [await store.extras(span.pre), await store.extras(span.post)];
  const extras = [...after].map(([root, post]) => ({ prefix: prefixOf(root), pre: before.get(root), post }));
  let text = '';
  for (const { prefix, pre, post } of [{ prefix: '', ...span }, ...extras]) {
    const isElsewhere = prefix
      ? file?.startsWith(prefix) === false
      : extras.some((one) => file?.startsWith(one.prefix));
    const name = file?.slice(prefix.length);
    // Git fails on a path that leaves the tree, which would read as damage to the store.
    const leaves = name !== undefined && (isAbsolute(name) || name.split('/').includes('..'));
    const patch = pre && !isElsewhere && !leaves ? await store.patch(pre, post, name) : null;
    if (patch?.length) text += `${prefix && `In ${prefix}:\n`}${decodeUtf8(patch).text}`;
  }
  return text.replace(/^GIT binary patch\n[^]*?\n\n(?!literal|delta)/gm, 'A binary file changed.\n');
}
