import { execFileSync } from 'node:child_process';
import { Turnwise } from '../e2e/support/turnwise';

/** The resident megabytes of the built engine, and of its git processes, with one session in `root` after one turn. */
export async function engineMemory(root: string): Promise<{ engine: number; git: number }> {
  const turnwise = new Turnwise();
  try {
    const { pid } = (await turnwise.serve()).process;
    await turnwise.json(['new', '--agent', 'shell', '--no-worktree'], root);
    for (const mark of ['start', 'end']) await turnwise.json(['turn', mark], root);

    const listing = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss=,comm='], { encoding: 'utf8' });
    const memory = { engine: 0, git: 0 };
    for (const [own, parent, kilobytes, name] of listing.split('\n').map((line) => line.trim().split(/\s+/))) {
      if (Number(own) === pid) memory.engine = Number(kilobytes) / 1024;
      if (Number(parent) === pid && name?.endsWith('git')) memory.git += Number(kilobytes) / 1024;
    }
    return memory;
  } finally {
    await turnwise.dispose();
  }
}
