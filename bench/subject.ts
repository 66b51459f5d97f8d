import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { keepHeapSmall } from '../electron/base/heap';
import { Recipe } from './recipe';
import { GIT_ENV, pathOf, repository } from './repositories';
import { Session } from './session';

type Method = Pick<Recipe, 'capture' | 'undo'>;
export type Times = { recipe: number; turnwise: number };

const SCAN_HEAD_START_MS = 50;

// The store runs in this process, so V8 gets the engine's settings.
keepHeapSmall();

export async function timed(job: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

/** One generated repository, under both methods. */
export class Subject {
  private readonly recipe: Recipe;
  private round = 0;
  private recipeFirst = false;

  private constructor(
    readonly files: number,
    readonly root: string,
    readonly session: Session,
  ) {
    this.recipe = new Recipe(root);
  }

  static async open(files: number): Promise<Subject> {
    const root = repository(files);
    return new Subject(files, root, await Session.open(root));
  }

  /** Appends to files that are spread over the whole tree, and returns their paths. */
  private async change(count: number): Promise<string[]> {
    const offset = this.round++ * 7919;
    const stride = this.files / count;
    const paths = Array.from({ length: count }, (_, index) =>
      pathOf((offset + index * stride) % this.files, this.files),
    );
    for (const path of paths) await appendFile(join(this.root, path), `// ${randomUUID()}\n`);
    return paths;
  }

  /** Both methods meet the same change, in alternating order. */
  async captures(changed: number): Promise<Times> {
    const pre = await this.settle();
    await this.change(changed);
    let post = '';
    const times = await this.both((method) =>
      timed(async () => {
        const snapshot = await method.capture();
        if (method === this.session) post = snapshot;
      }),
    );
    const found = (await this.session.store.changes(pre, post)).length;
    if (found !== changed) throw new Error(`A capture found ${found} of ${changed} changed files.`);
    return times;
  }

  /** Turnwise's capture comes while the last turn's end is being checked. */
  async capturesDuringScan(): Promise<Times> {
    await this.settle();
    await this.change(5);
    const recipe = await timed(() => this.recipe.capture());
    const scan = this.session.rescan();
    await setTimeout(SCAN_HEAD_START_MS);
    const turnwise = await timed(() => this.session.capture());
    await scan;
    return { recipe, turnwise };
  }

  undos(): Promise<Times> {
    return this.both(async (method) => {
      await this.settle();
      const pre = await method.capture();
      const [path = ''] = await this.change(5);
      const post = await method.capture();
      // A later turn, so that the undo has something to keep.
      await this.change(5);
      await method.capture();
      const time = await timed(() => method.undo(pre, post));
      if ((await readFile(join(this.root, path), 'utf8')).includes('//')) throw new Error('An undo left its change.');
      return time;
    });
  }

  /** A clean checkout and a fresh index, so that the recipe never pays for earlier rounds. */
  private async settle(): Promise<string> {
    await promisify(execFile)('git', ['reset', '--hard', '--quiet'], { cwd: this.root, env: GIT_ENV });
    // The recipe rereads files that were written in the same second as the index.
    await setTimeout(1000);
    await promisify(execFile)('git', ['update-index', '--refresh', '--force-write-index'], {
      cwd: this.root,
      env: GIT_ENV,
    });
    return this.session.capture();
  }

  private async both(measure: (method: Method) => Promise<number>): Promise<Times> {
    this.recipeFirst = !this.recipeFirst;
    if (this.recipeFirst) return { recipe: await measure(this.recipe), turnwise: await measure(this.session) };
    return { turnwise: await measure(this.session), recipe: await measure(this.recipe) };
  }
}
