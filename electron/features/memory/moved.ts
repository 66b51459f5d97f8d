// A memory's folder is named after its repository's path. A record in it lets the memory follow a repository that moves.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { cp, rename, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { writeAtomicallySync } from '../../base/atomic-write';
import { contains } from '../../base/paths';
import { UserGit } from '../../git';
import { sha256 } from './chart';
import type { Checkout } from './checkout';
import { Replacements } from './replacements';

const RECORD = 'repository.json';
const SAMPLED_CHARTS = 50;
/** A commit this far back is likely in every clone, and quick to reach. */
const COMMITS_BACK = 1000;

interface Owner {
  path: string;
  /** Of the git folder. A move within one disk keeps it. */
  identity: string;
  /** Of the git folder whose place a new clone has taken. */
  former?: string;
  /** Tells the repository's copies from other projects. */
  commit?: string;
}

function identityOf(repository: string): string | null {
  const stats = existsSync(repository) && statSync(repository);
  return stats ? `${stats.ino} ${stats.birthtimeMs}` : null;
}

function ownerOf(folder: string): Owner | null {
  try {
    const owner = JSON.parse(readFileSync(path.join(folder, RECORD), 'utf8'));
    return typeof owner.path === 'string' && typeof owner.identity === 'string' ? owner : null;
  } catch {
    return null;
  }
}

const chartsIn = (folder: string) =>
  existsSync(path.join(folder, 'charts')) ? readdirSync(path.join(folder, 'charts')) : [];

/** Notes whose memory a folder is. One that has never had a chart is nobody's, and may still be replaced. */
export async function recordOwner(folder: string, { repository, root }: Checkout): Promise<void> {
  const [identity, known] = [identityOf(repository), ownerOf(folder)];
  const isKnown = known?.path === repository && known.identity === identity;
  if (known ? isKnown && known.commit : chartsIn(folder).length === 0) return;
  const commits = await UserGit.in(root).lines(['rev-list', `-${COMMITS_BACK}`, 'HEAD', '--'], { expect: [0, 128] });
  const former = known?.path !== repository ? undefined : isKnown ? known.former : known.identity;
  const record = JSON.stringify({ path: repository, identity, former, commit: commits.at(-1) });
  writeAtomicallySync(path.join(folder, RECORD), record, { temporary: path.join(folder, `draft-${process.pid}`) });
}

/** Leaves at `folder` the memory of this repository, and not that of one which had its path before. */
export async function followMove(folder: string, checkout: Checkout): Promise<void> {
  const [identity, owner] = [identityOf(checkout.repository), ownerOf(folder)];
  if (owner) {
    if (owner.identity === identity || !owner.commit || (await hasCommit(checkout, owner.commit))) return;
    if (await mostlyHolds(folder, checkout)) return;
    await rename(folder, `${folder}-${sha256(owner.identity).slice(0, 8)}`).catch(() => {});
  }
  if (chartsIn(folder).length > 0) return;
  const from = await findEarlier(path.dirname(folder), checkout);
  if (!from) return;

  // Without the identity, the old repository may only be on a disk that is away, so it keeps its memory too.
  const isSame = from.identity === identity;
  const source = isSame ? from.folder : path.join(path.dirname(folder), `.copy-${process.pid}`);
  const isLasting = (file: string) => !/^(index\.db|repair\.lock)/.test(path.basename(file));
  if (!isSame) await cp(from.folder, source, { recursive: true, filter: isLasting });
  const moved = await replaceEmpty(folder, source);
  if (!isSame) await rm(source, { recursive: true, force: true });
  const [oldRoot, newRoot] = [from.path, checkout.repository].map((one) => one.replace(/[\\/]\.git$/, '')) as [
    string,
    string,
  ];
  const replacements = new Replacements(path.join(folder, 'replaced'));
  for (const key of moved ? replacements.keys() : []) {
    for (const root of replacements.rootsOf(key).filter((one) => contains(oldRoot, one)))
      replacements.set(key, path.join(newRoot, path.relative(oldRoot, root)), true);
  }
}

/** The memory that this repository had at another path, or that of a copy of it which is gone. */
async function findEarlier(all: string, checkout: Checkout) {
  const identity = identityOf(checkout.repository);
  const memories = (existsSync(all) ? readdirSync(all) : []).flatMap((name) => {
    const owner = !name.startsWith('.') && ownerOf(path.join(all, name));
    return owner ? { ...owner, folder: path.join(all, name) } : [];
  });
  const orphans = memories.filter((one) => identityOf(one.path) !== one.identity);
  const own = orphans.find((one) => one.identity === identity) ?? memories.find(({ former }) => former === identity);
  if (own) return own;
  for (const one of orphans)
    if (one.commit && (await hasCommit(checkout, one.commit)) && (await mostlyHolds(one.folder, checkout))) return one;
  return null;
}

/** False if another process has got there first, with a chart or with a whole memory. */
async function replaceEmpty(folder: string, source: string) {
  try {
    if (existsSync(folder)) {
      await rmdir(path.join(folder, 'charts'));
      await rm(folder, { recursive: true });
    }
    await rename(source, folder);
    return true;
  } catch {
    return false;
  }
}

const hasCommit = async ({ root }: Checkout, commit: string) => !!(await UserGit.in(root).resolve(commit));

/** Whether at least half of a memory's charts are true in this checkout. */
async function mostlyHolds(folder: string, checkout: Checkout) {
  const { readOwnChart } = await import('./markdown');
  const sample = chartsIn(folder).slice(0, SAMPLED_CHARTS);
  const holds = (name: string) => {
    try {
      return checkout.holds(readOwnChart(path.join(folder, 'charts', name)));
    } catch {
      return false;
    }
  };
  return sample.length > 0 && sample.filter(holds).length * 2 >= sample.length;
}
