import { createHash } from 'node:crypto';
import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import type { Api } from '../../shared/contract';
import type { Turn } from '../../shared/turns';
import { git, readFiles, writeFiles } from '../support/repository';

export type Files = Record<string, string>;

const NAMES = Array.from({ length: 80 }, (_, n) => (n % 4 ? `part${n % 7}/file${n}.txt` : `file${n}.txt`));

/** Adds, rewrites or deletes about half of the files. */
export function mutate(files: Files, random: () => number): Files {
  const next = { ...files };
  for (const name of NAMES) {
    const luck = random();
    if (luck < 0.1) delete next[name];
    else if (luck < 0.5) next[name] = `${name} ${luck}\n`.repeat(1 + Math.floor(random() * 400));
  }
  return next;
}

const blobOf = (text: string) => createHash('sha1').update(`blob ${text.length}\0${text}`).digest('hex');

/** What a session must hold, as the test alone has kept track of it. */
export class SessionModel {
  readonly turns: Turn[] = [];
  /** Deleting a file takes back what earlier turns did to it. */
  readonly deleted = new Set<string>();

  constructor(
    readonly id: string,
    readonly cwd: string,
    readonly store: string,
    public files: Files,
  ) {}

  write(files: Files): void {
    for (const name of Object.keys(this.files)) {
      if (name in files) continue;
      rmSync(path.join(this.cwd, name));
      this.deleted.add(name);
    }
    writeFiles(this.cwd, Object.fromEntries(Object.entries(files).filter(([name, text]) => this.files[name] !== text)));
    this.files = files;
  }

  async turn(api: Api, after: Files): Promise<Turn> {
    const before = this.files;
    await api.turns.start({ sessionId: this.id, prompt: `Turn ${this.turns.length + 1}` });
    this.write(after);
    const turn = await api.turns.end({ sessionId: this.id });
    this.accept(turn, before, after);
    return turn;
  }

  accept(turn: Turn, before: Files, after: Files): void {
    expectSnapshot(this.store, turn.pre!, before);
    expectSnapshot(this.store, turn.post!, after);
    this.turns.push(turn);
  }

  refs(): string[] {
    return git(this.store, 'for-each-ref', '--format=%(objectname)', `refs/turns/${this.id}/`)
      .split('\n')
      .filter(Boolean);
  }
}

/** Read by plain git, so that the engine cannot vouch for itself. */
function expectSnapshot(store: string, snapshot: string, files: Files): void {
  const listed = git(store, 'ls-tree', '-r', '--format=%(path) %(objectname)', `${snapshot}:files`).split('\n');
  expect(listed.sort()).toEqual(
    Object.entries(files)
      .map(([name, text]) => `${name} ${blobOf(text)}`)
      .sort(),
  );
}

/** With a store that passes `fsck`, equal ids mean equal bytes. */
export async function expectWhole(api: Api, session: SessionModel): Promise<void> {
  const apartFromDeleted = (turn: Turn) => ({
    ...turn,
    partlyUndone: turn.partlyUndone.filter((name) => !session.deleted.has(name)),
  });
  const turns = await api.turns.list({ sessionId: session.id });
  expect(turns.map(apartFromDeleted)).toEqual(session.turns.map(apartFromDeleted));
  const snapshots = session.turns.flatMap(({ pre, post }) => [pre ?? [], post ?? []].flat());
  expect(session.refs()).toEqual(expect.arrayContaining(snapshots));
  expect(readFiles(session.cwd)).toEqual(session.files);
}

export function expectSoundRepository(repository: string, files: Files): void {
  const own = readdirSync(path.join(repository, '.git'), { recursive: true, encoding: 'utf8' });
  expect(own.filter((name) => /\.lock$|locked$/.test(name))).toEqual([]);
  expect(git(repository, '--no-optional-locks', 'status', '--porcelain')).toBe('');
  expect(own).not.toContain('turnwise-landing');
  git(repository, 'fsck', '--no-dangling');
  expect(readFiles(repository)).toEqual(files);
}
