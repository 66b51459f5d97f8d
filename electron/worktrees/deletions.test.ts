import { opendirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../../e2e/support/repository';
import { startWorld } from '../../e2e/support/world';

const PACKAGES = Array.from({ length: 12 }, (_, index) => `p${index}`);
const each = (name) => Object.fromEntries(PACKAGES.map((folder) => [`${folder}/${name}`, `${name} of ${folder}\n`]));

/** As `rm -rf` would take them. */
function listed(folder) {
  const listing = opendirSync(folder);
  const names: string[] = [];
  for (let entry; (entry = listing.readSync());) names.push(entry.name);
  listing.closeSync();
  return names;
}

async function setUp() {
  const { api, open } = await startWorld(each('index.js'));
  const session = await open();
  const { cwd } = session;
  /** Resolves once a snapshot has seen it. */
  const byHand = async (change) => {
    const { latest } = await session.now();
    change();
    await api.overlaps.find({});
    await expect.poll(session.now).not.toMatchObject({ latest, folderGone: false });
  };
  const remove = (...names) => names.forEach((name) => rmSync(path.join(cwd, name), { recursive: true }));
  const packages = listed(cwd).filter((name) => name !== '.git');
  await session.turn(each('agent.js'));
  await byHand(() => writeFiles(cwd, each('hand.js')));
  await session.turn(() => remove(`${packages.at(-1)}/agent.js`));
  const rescued = async () => {
    rmSync(cwd, { recursive: true });
    await api.sessions.resume(session);
    return readFiles(cwd);
  };
  return { api, session, cwd, byHand, remove, packages, rescued };
}

test.for([
  [
    'in the order of the listing, with pauses and after a deletion by hand',
    async ({ cwd, byHand, remove, packages, whole }) => {
      await byHand(() => remove(`${packages.at(-2)}/index.js`));
      delete whole[`${packages.at(-2)}/index.js`];
      for (const name of listed(cwd).slice(0, 3)) await (name === '.git' ? remove(name) : byHand(() => remove(name)));
    },
  ],
  ['by a turn that ends half way', ({ session, remove }) => session.turn(() => remove(...PACKAGES.slice(3, 9)))],
  ['with .git first', ({ byHand, remove, packages }) => byHand(() => remove('.git', packages[5]))],
  ['with .git last', ({ byHand, remove }) => byHand(() => remove(...PACKAGES))],
  [
    'in the order of the listing, as a log begins',
    async ({ cwd, byHand, remove, log }) => {
      for (const name of listed(cwd).slice(0, 4)) {
        // With that, the folder may count as gone, and is read no more.
        if (name === '.git') return;
        await byHand(() => remove(name));
        await log();
      }
    },
  ],
  [
    'in another order, as a log goes on',
    async ({ byHand, remove, packages, log }) => {
      await log();
      await byHand(() => remove(...packages.slice(6)));
      await log();
    },
  ],
  [
    'while files are still written',
    async ({ cwd, session, remove, packages, whole }) => {
      const late = { [`${packages[11]}/hand.js`]: 'late\n', [`${packages[10]}/late.js`]: 'late\n' };
      Object.assign(whole, late);
      await session.turn(() => (remove(...packages.slice(0, 6)), writeFiles(cwd, late)));
    },
  ],
])('a worktree that is deleted %s is rebuilt whole @slow', async ([, deleteSome]) => {
  const world = await setUp();
  const whole = readFiles(world.cwd);
  const log = () => {
    whole['server.out'] = `${whole['server.out'] ?? ''}more\n`;
    return world.byHand(() => writeFiles(world.cwd, { 'server.out': whole['server.out'] }));
  };
  await deleteSome({ ...world, whole, log });
  expect(await world.rescued()).toEqual(whole);
});

test('a worktree that a delete could not finish is rebuilt whole @slow', async () => {
  const { api, session, cwd, byHand, remove, packages } = await setUp();
  const whole = readFiles(cwd);
  await byHand(() => remove('.git', ...packages.slice(1)));
  await api.sessions.resume(session);
  expect(readFiles(cwd)).toEqual(whole);
});

test('a resume names the ignored files that went with a deleted worktree, and none after a removal', async () => {
  const { api, open } = await startWorld({ '.gitignore': 'data\n*.local\nnode_modules\n' });
  const session = await open();
  await session.turn({ 'data/rows.csv': '1,2\n', 'notes.local': 'mine\n', 'node_modules/a/index.js': 'a\n' });
  await api.sessions.close({ sessionId: session.id, removeWorktree: true, force: true });
  await api.sessions.resume(session);
  expect((await session.now()).warnings).toEqual([]);
  rmSync(session.cwd, { recursive: true });
  await api.sessions.resume(session);
  expect((await session.now()).warnings).toEqual([
    expect.stringMatching(/deleted folder: data\/(,| and) notes.local\.$/),
  ]);
});

test('what was deleted on purpose stays deleted, and is set aside unless git has it @slow', async () => {
  const { api, session, cwd, byHand, remove, packages, rescued } = await setUp();
  await session.turn(() => remove(...packages.slice(2, 8)));
  await session.turn({ 'later.js': 'later\n' });
  await byHand(() => remove(`${packages[9]}/hand.js`));
  const left = readFiles(cwd);
  expect(await rescued()).toEqual(left);
  const [{ setAside }] = (await api.snapshots.sweep({ dryRun: true })).kept;
  const byTurn = packages.slice(2, 8).flatMap((name) => [`${name}/agent.js`, `${name}/hand.js`]);
  expect(setAside.sort()).toEqual([...byTurn, `${packages[9]}/hand.js`, `${packages[11]}/agent.js`].sort());
});

test('a slow deletion that looks like work loses nothing', async () => {
  const { api, cwd, byHand, remove, packages, rescued } = await setUp();
  const file = `${packages[9]}/hand.js`;
  await byHand(() => (remove(file), writeFiles(cwd, { one: '1', two: '2', three: '3' })));
  await byHand(() => writeFiles(cwd, { four: '4' }));
  await rescued();
  const [{ folder }] = (await api.snapshots.sweep({ dryRun: true })).kept;
  expect(readFiles(folder)[`1/${file}`]).toBe(`hand.js of ${packages[9]}\n`);
});
