import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { drive } from '../../../e2e/support/drive';
import { git, readFiles } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';
import { xattr } from '../../../e2e/support/xattr';
import { openDatabase } from '../../db/database';

const DAY = 86_400_000;
const MEGABYTE = 2 ** 20;
const noise = () => randomBytes(MEGABYTE).toString('base64');

test('the sweep at start-up expires what closed over 14 days ago, and nothing else @slow', async () => {
  const { turnwise, api, open } = await startWorld();
  const names = ['due', 'recent', 'pinned', 'resumed', 'open'];
  const sessions = {};
  for (const name of names) await (sessions[name] = await open({ name })).turn({ [name]: `${name}\n` }, name);
  for (const name of names.slice(0, -1)) await api.sessions.close(sessions[name]);
  await api.sessions.pin({ ...sessions.pinned, pinned: true });
  await api.sessions.resume(sessions.resumed);
  await turnwise.run(['stop']);

  const database = openDatabase(turnwise.data.database);
  for (const { id, name, closedAt } of database.sessions.select()) {
    const age = (name === 'recent' ? 13.9 : 14.1) * DAY;
    database.sessions.update({ id }, { createdAt: 0, closedAt: closedAt && Math.round(closedAt - age) });
  }
  database.close();
  await turnwise.serve();
  const expired = async () =>
    (await turnwise.json(['sessions', '--all'])).filter((each) => each.expired).map(({ name }) => name);
  await expect.poll(expired).toEqual(['due']);
  await turnwise.json(['gc']);

  expect((await turnwise.run(['sessions', '--all'])).stdout).toMatch(
    /closed, expired[^]*closed, 1 day left[^]*closed, pinned/,
  );
  expect(await turnwise.json(['list', '--session', 'due'])).toMatchObject([{ prompt: 'due', files: ['due'] }]);
  for (const command of [['diff', '1'], ['bisect'], ['undo', '1'], ['back', '1'], ['oops'], ['resume'], ['pin']]) {
    const result = await turnwise.run([...command, '--session', 'due']);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('have expired') });
  }
  const { api: again } = await turnwise.connect();
  for (const name of names.slice(1)) {
    await drive(again, sessions[name].id, '').restore({ kind: 'undo', turn: 1 });
    expect(readFiles(sessions[name].cwd)).toEqual({ 'README.md': '# Shop\n' });
  }
});

test('gc frees the disk beside running captures, and a dry run frees nothing', async () => {
  const { api, open } = await startWorld();
  const [old, live] = [await open(), await open()];
  await old.turn({ noise: noise() });
  await api.sessions.close(old);
  await api.settings.update({ retentionDays: 0 });
  const [{ bytes }] = await api.snapshots.usage();
  expect(await api.snapshots.sweep({ dryRun: true })).toEqual({ expired: [old.id], kept: [], freedBytes: 0 });
  expect((await old.now()).expired).toBe(false);

  const sweeping = api.snapshots.sweep({});
  for (let n = 1; n <= 5; n++) await live.turn({ [`file${n}`]: `${n}\n` });
  expect((await sweeping).expired).toEqual([old.id]);
  expect(await old.now()).toMatchObject({ expired: true, launches: 0 });
  expect((await api.snapshots.usage())[0].bytes).toBeLessThan(bytes - MEGABYTE / 2);
  for (let n = 1; n <= 5; n++) expect(atob(await api.turns.patch({ ...live, n }))).toContain(`+${n}`);
});

test('past the quota there is a warning, and closed sessions can expire early', async () => {
  const { api, project, open } = await startWorld();
  const [closed, pinned] = [await open(), await open()];
  await closed.turn({ noise: noise() });
  await api.sessions.pin({ ...pinned, pinned: true });
  for (const session of [closed, pinned]) await api.sessions.close(session);
  await api.settings.update({ quotaGigabytes: 0.0005 });
  const overQuota = async () => (await (await api.engine.watch()).next()).value.overQuota;

  await expect.poll(overQuota).toEqual([project.id]);
  expect((await api.snapshots.sweep({ early: project.id })).expired).toEqual([closed.id]);
  expect(await overQuota()).toEqual([]);
});

test('nothing expires while the settings cannot be read', async () => {
  const { turnwise, api, open } = await startWorld();
  const session = await open();
  await api.settings.update({ retentionDays: 0 });
  await api.sessions.close(session);
  writeFileSync(turnwise.data.settings, '{ "retentionDays": 90 oops }');
  await expect(api.snapshots.sweep({})).rejects.toThrow(/settings\.json: line 1/);
  expect((await session.now()).expired).toBe(false);
});

test("one project's damaged store does not keep another's snapshots from expiring @slow", async () => {
  const { turnwise, api, project, open } = await startWorld();
  const { post } = await (await open()).turn({ a: 'lost\n' });
  const store = turnwise.data.store(project.id);
  const blob = git(store, 'rev-parse', `${post}:files/a`);
  rmSync(path.join(store, 'objects', blob.slice(0, 2), blob.slice(2)));
  const other = await api.projects.add({ folder: turnwise.repository({}, 'other') });
  const { id } = await open({ projectId: other.id });
  await api.sessions.close({ sessionId: id });
  await api.settings.update({ retentionDays: 0 });

  await expect(api.snapshots.sweep({})).rejects.toThrow(/^In shop: /);
  expect((await api.sessions.list()).map(({ expired }) => expired)).toEqual([false, true]);
});

test.runIf(process.platform === 'linux')(
  'attributes that a turn set keep a session whose worktree is gone',
  async () => {
    const { turnwise, api, open } = await startWorld({ a: 'a\n' });
    writeFileSync(turnwise.data.settings, JSON.stringify({ retentionDays: 0 }));
    const session = await open();
    await api.turns.start(session);
    xattr().setAttributeSync(path.join(session.cwd, 'a'), 'user.note', 'mine');
    await api.turns.end(session);
    await api.sessions.close({ ...session, removeWorktree: true });
    expect((await turnwise.json(['gc'])).kept).toMatchObject([{ unheld: ['a'] }]);
    await api.sessions.resume(session);
    expect(String(xattr().getAttributeSync(path.join(session.cwd, 'a'), 'user.note'))).toBe('mine');
  },
);
