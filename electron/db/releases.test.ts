// The archives were recorded on Linux, and hold its paths and links.
// @module-tag posix
import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { filesOf, releases, repositoryIn, sha256, unpack } from '../../e2e/releases/archive';
import { contentsOf } from '../../e2e/releases/contents';
import { drive } from '../../e2e/support/drive';
import { git, readFiles } from '../../e2e/support/repository';
import { newWorld } from '../../e2e/support/world';
import { version } from '../../package.json';
import { migrations } from './migrations';

test('this version has a data folder, made by `npm run record:data`', () => {
  expect(releases()).toContain(version);
});

describe.for(releases())('the data folder of %s', (release) => {
  const { archive, expected } = filesOf(release);
  const shipped = JSON.parse(readFileSync(expected, 'utf8'));

  test('was made by migrations that have not been edited since', () => {
    expect(migrations.slice(0, shipped.migrations.length).map(sha256)).toEqual(shipped.migrations);
  });

  test('names no folder of the machine that made it', () => {
    const turnwise = newWorld();
    unpack(archive, turnwise);
    const objects = [turnwise.data.store(shipped.contents.projects[0].id), repositoryIn(turnwise.root)].map((folder) =>
      git(folder, 'cat-file', '--batch', '--batch-all-objects'),
    );
    const everything = [gunzipSync(readFileSync(archive)), readFileSync(expected), ...objects].join('\n');
    expect(everything.match(/.{0,40}turnwise-(test|isolated)-.{0,40}/g)).toBeNull();
  });

  test('opens whole, and work goes on in it @slow', async () => {
    const turnwise = newWorld();
    unpack(archive, turnwise);
    await turnwise.serve();
    const { api } = await turnwise.connect();
    expect(await contentsOf(turnwise, api)).toMatchObject(shipped.contents);
    expect([existsSync(turnwise.data.damaged), (await api.engine.doctor()).problems]).toEqual([false, []]);

    const asked = await turnwise.run(['memory', 'ask', 'cart total'], repositoryIn(turnwise.root));
    expect(asked.stdout).toContain('cart.js');
    const [, landed, open] = await api.sessions.list();
    expect(readFiles((await api.sessions.resume({ sessionId: landed.id })).cwd)['README.md']).toBe('# Shop\n');
    await api.sessions.resume({ sessionId: open.id });
    const session = drive(api, open.id, open.cwd);
    expect(await session.turn({ 'new.txt': 'new\n' })).toMatchObject({ n: 4, files: ['new.txt'] });
    expect(await session.restore({ kind: 'undo', turn: 1 })).toMatchObject({ status: 'done' });
    expect(readFiles(open.cwd)).toMatchObject({ 'cart.js': 'export const total = 0;\n', 'new.txt': 'new\n' });
  });
});
