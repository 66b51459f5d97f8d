import Connection from 'libsql';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Turnwise } from '../support/turnwise';

/** Stands for the folder that a world was made in. */
export const NOWHERE = '/WORLD';
export const PROJECT = 'shop';

export const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');
export const repositoryIn = (root: string) => path.join(root, 'home', PROJECT);

export const releases = () =>
  readdirSync(import.meta.dirname, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));

export const filesOf = (release: string) => ({
  archive: path.join(import.meta.dirname, release, 'world.tar.gz'),
  expected: path.join(import.meta.dirname, release, 'expected.json'),
});

/** Packs a stopped engine's data folder, and the repository that its worktrees belong to. */
export function pack({ root, data }: Turnwise, archive: string): void {
  for (const file of [data.lock, data.identity, data.log]) rmSync(file);
  relocate(root, root, NOWHERE);
  const anonymous = ['--owner=0', '--group=0', '--numeric-owner'];
  execFileSync('tar', ['-czf', archive, ...anonymous, '--exclude=*.sample', 'data', `home/${PROJECT}`], { cwd: root });
}

export function unpack(archive: string, { root }: Turnwise): void {
  execFileSync('tar', ['-xzf', archive, '--no-same-owner'], { cwd: root });
  relocate(root, NOWHERE, root);
}

/** Uses none of the engine's code, which would migrate the data before the test could see it do so. */
function relocate(root: string, from: string, to: string) {
  const database = new Connection(path.join(root, 'data/turnwise.db'));
  const columns = database.prepare(
    `SELECT t.name AS owner, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type = 'TEXT'`,
  );
  for (const { owner, name } of columns.all()) {
    database.prepare(`UPDATE ${owner} SET "${name}" = replace("${name}", ?, ?)`).run(from, to);
  }
  database.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
  database.close();

  for (const file of filesBelow(root).filter((name) => ['.git', 'gitdir'].includes(path.basename(name)))) {
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(from, to));
  }
  const memoryOf = (place: string) =>
    path.join(root, 'data/memory', `${PROJECT}-${sha256(path.join(repositoryIn(place), '.git')).slice(0, 8)}`);
  renameSync(memoryOf(from), memoryOf(to));
}

function filesBelow(folder: string): string[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
}
