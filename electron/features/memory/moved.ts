// A memory's folder is named after its repository's path. A record in it lets the memory follow a repository that moves.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { cp, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { writeAtomicallySync } from '../../base/atomic-write';
import { contains } from '../../base/paths';
import type { Checkout } from './checkout';
import { Replacements } from './replacements';

const RECORD = 'repository.json';
const SAMPLED_CHARTS = 50;

interface RepositoryIdentity {
  path: string;
  /** Of the git folder. A move within one disk keeps it. */
  identity: string;
}

function identityOf(repository: string): RepositoryIdentity {
  const { ino, birthtimeMs } = statSync(repository);
  return { path: repository, identity: `${ino} ${birthtimeMs}` };
}

function readRecord(folder: string): Partial<RepositoryIdentity> {
  try {
    return { ...JSON.parse(readFileSync(path.join(folder, RECORD), 'utf8')) };
  } catch {
    return {};
  }
}

/** Notes whose memory a folder is. */
export function recordPlace(folder: string, { repository }: Checkout): void {
  const [place, known] = [identityOf(repository), readRecord(folder)];
  if (known.path === place.path && known.identity === place.identity) return;
  const temporary = path.join(folder, `draft-${process.pid}`);
  if (existsSync(folder)) writeAtomicallySync(path.join(folder, RECORD), JSON.stringify(place), { temporary });
}

/** Gives a repository that has no memory at `folder` the one that it had at a path that is gone. */
export async function followMove(folder: string, checkout: Checkout): Promise<void> {
  const all = path.dirname(folder);
  if (existsSync(folder) || !existsSync(all)) return;
  const orphans = readdirSync(all).flatMap((name) => {
    const { path: was, identity } = readRecord(path.join(all, name));
    return typeof was === 'string' && !name.startsWith('.') && !existsSync(was)
      ? { folder: path.join(all, name), was, identity }
      : [];
  });
  const same = orphans.find(({ identity }) => identity === identityOf(checkout.repository).identity);
  let from = same;
  for (const orphan of orphans) if (!from && (await mostlyHolds(orphan.folder, checkout))) from = orphan;
  if (!from) return;

  // Without the identity, the old repository may only be on a disk that is away, so it keeps its memory too.
  const source = same ? from.folder : path.join(all, `.copy-${process.pid}`);
  const isLasting = (file: string) => !/^(index\.db|repair\.lock)/.test(path.basename(file));
  if (!same) await cp(from.folder, source, { recursive: true, filter: isLasting });
  // Another process may have got there first.
  const moved = await rename(source, folder).then(
    () => true,
    () => false,
  );
  if (!same) await rm(source, { recursive: true, force: true });
  const [oldRoot, newRoot] = [from.was, checkout.repository].map((one) => one.replace(/[\\/]\.git$/, '')) as [
    string,
    string,
  ];
  const replacements = new Replacements(path.join(folder, 'replaced'));
  for (const key of moved ? replacements.keys() : []) {
    for (const root of replacements.rootsOf(key).filter((one) => contains(oldRoot, one)))
      replacements.set(key, path.join(newRoot, path.relative(oldRoot, root)), true);
  }
}

/** Whether at least half of a memory's charts are true in this checkout. */
async function mostlyHolds(folder: string, checkout: Checkout) {
  const { readOwnChart } = await import('./markdown');
  const charts = path.join(folder, 'charts');
  const sample = existsSync(charts) ? readdirSync(charts).slice(0, SAMPLED_CHARTS) : [];
  const holds = (name: string) => {
    try {
      return checkout.holds(readOwnChart(path.join(charts, name)));
    } catch {
      return false;
    }
  };
  return sample.length > 0 && sample.filter(holds).length * 2 >= sample.length;
}
