import { writeFiles } from '../../e2e/support/repository';
import { figure } from '../figures';
import { startEngine } from './engine';
import { row } from './report';

const SESSIONS = 20;

/** Asks for the conflicts of 20 sessions: with files of their own, and then with one line that all have changed. */
export async function measureConflicts(): Promise<void> {
  const engine = await startEngine();
  const { api } = engine;
  try {
    for (let n = 0; n < SESSIONS; n++) await engine.open('shell');
    const folders = (await api.sessions.list()).map(({ cwd }) => cwd);
    const timed = async (expected: number, edited: string[], files: (n: number) => Record<string, string>) => {
      edited.forEach((cwd, n) => writeFiles(cwd, files(n)));
      const start = performance.now();
      const { length } = await api.overlaps.find({});
      if (length !== expected) throw new Error(`${length} pairs overlapped, not ${expected}.`);
      return performance.now() - start;
    };

    const baseline = await timed(0, [], () => ({}));
    const report = (measure: string, ms: number) =>
      row(`Conflicts of 20 sessions, ${measure}`, `${figure(baseline)} ms with no edits`, `${figure(ms)} ms`);
    const pairs = (SESSIONS * (SESSIONS - 1)) / 2;
    await engine.ask('watchLoop');
    report('each edits its own file', await timed(0, folders, (n) => ({ [`src/${n}/${n}.ts`]: 'own\n' })));
    report('all edit one line', await timed(pairs, folders, (n) => ({ 'src/0/20.ts': `${n}\n` })));
    report('then one edits it again', await timed(pairs, [folders[0]!], () => ({ 'src/0/20.ts': 'again\n' })));
    report('then one edits another file', await timed(pairs, [folders[0]!], () => ({ 'other.ts': 'new\n' })));
    row('Engine event-loop delay meanwhile, p99', '', `${figure(await engine.ask('loopDelay'))} ms`);
  } finally {
    await engine.turnwise.dispose();
  }
}
