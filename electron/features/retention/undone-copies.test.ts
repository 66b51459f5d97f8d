import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { describeOnlyCopies } from '../../../shared/closing';
import { git, readFiles } from '../../../e2e/support/repository';
import { startWorld } from '../../../e2e/support/world';
import { openSqlite } from '../../base/sqlite';

const NOTES = 'echo what the customer said on the phone';
const ROWS = "seq -f '%g,a name,a town' 9000";
const CONVERT = 'rev data/notes > out.txt';

/** Runs each script as a turn. */
async function play(...scripts) {
  const world = await startWorld({ '.gitignore': 'data/\ntmp/\ndist/\n.idea/\n.data/\ncoverage/\n.env\n*.log\n' });
  const { api, open } = world;
  const session = await open();
  const main = git(session.cwd, 'worktree', 'list', '--porcelain').split('\n')[0].slice('worktree '.length);
  const sh = (script) =>
    void execFileSync('sh', ['-ec', script], { cwd: session.cwd, env: { PATH: process.env.PATH, MAIN: main } });
  sh(`mkdir data tmp dist .idea; ${NOTES} | tee data/notes tmp/draft dist/app.js .idea/state > a.log`);
  sh(
    `${ROWS} > data/rows; mkdir .data coverage; cp data/notes .data/notes; seq 9 | tee .env coverage/lcov.info > dist/index.html`,
  );
  for (const script of scripts) await session.turn(() => sh(script));
  const restore = async (request) => expect(await session.restore(request)).toMatchObject({ status: 'done' });
  async function expire() {
    await api.sessions.close(session);
    await api.settings.update({ retentionDays: 0 });
    return api.snapshots.sweep({});
  }
  return { ...world, session, sh, restore, expire, undo: () => restore({ kind: 'undo', turn: 1 }) };
}

test.for<[string, string[], string]>([
  ['converted, and deleted later', [CONVERT, 'rm data/notes'], 'data/notes'],
  [
    'converted, and written over',
    [CONVERT, 'echo something else, and longer than the notes were > data/notes'],
    'data/notes',
  ],
  ['converted out of a scratch folder', ['rev tmp/draft > out.txt; rm tmp/draft'], 'tmp/draft'],
  ['in a hidden folder', ['rev .data/notes > out.txt', 'rm -r .data'], '.data/notes'],
  ['copied in small part', ['sed -n 5000p data/rows > out.txt', 'rm data/rows'], 'data/rows'],
])(
  'what is left of an ignored file that was %s does not expire once undone @posix @slow',
  async ([, scripts, from]) => {
    const { api, session, undo, expire, restore } = await play(...scripts);
    const copy = readFiles(session.cwd)['out.txt'];
    await undo();
    const { expired, kept } = await expire();
    expect(expired).toEqual([]);
    expect(describeOnlyCopies(kept[0])).toBe(
      `What was undone in out.txt may be all that is left of the ignored ${from}, and comes back if you reverse that.`,
    );
    expect(await api.sessions.delete({ ...session, force: false })).toMatchObject({ status: 'needs-consent' });
    await api.sessions.resume(session);
    await restore({ kind: 'oops' });
    expect(readFiles(session.cwd)['out.txt']).toBe(copy);
  },
);

test.for([
  ['only grew', `echo more >> data/notes; ${ROWS} >> data/rows; touch tmp/draft`],
  ['are a tool’s own', 'rm -r dist .idea a.log; echo 0 > coverage/lcov.info'],
  ['were edited', 'sed -i s/5/five/ .env'],
])('a session with an undo expires if its ignored files %s @posix @slow', async ([, script]) => {
  const { session, undo, expire } = await play(CONVERT, script);
  await undo();
  expect(await expire()).toMatchObject({ expired: [session.id], kept: [] });
});

test.for([{ kind: 'oops' }, { kind: 'redo', turn: 1 }])('a session expires after $kind @posix @slow', async (back) => {
  const { session, undo, restore, expire } = await play(CONVERT, 'rm data/notes');
  await undo();
  await restore(back);
  expect((await expire()).expired).toEqual([session.id]);
});

test.for([0, 1])(
  'back keeps a hand-made copy of what the last turn left in an ignored folder, %i turns later @posix @slow',
  async (later) => {
    const { session, sh, restore, expire } = await play('seq -f "result %g of the long run" 7000 7040 > data/made');
    expect(await session.restore({ kind: 'back', turn: 1, before: false })).toMatchObject({ changes: [] });
    sh('cp data/made out.txt; rm data/made');
    if (later) await session.turn(() => sh('echo 1 > one'));
    const back = { kind: 'back', turn: 1, before: false };
    expect(await session.restore(back)).toMatchObject({ status: 'refused', forceable: true });
    sh('rev out.txt > converted.txt; rm out.txt');
    await restore(back);
    expect((await expire()).kept).toMatchObject([{ undone: { originals: ['data/made'] } }]);
  },
);

test('back keeps a hand-made copy of output that a later turn made anew @posix @slow', async () => {
  const run = (from) => `seq -f "result %g of the long run" ${from}00 ${from}40 > data/made`;
  const { session, sh } = await play(run(70));
  sh('cp data/made baseline.txt');
  await session.turn(() => sh(run(83)));
  expect(await session.restore({ kind: 'back', turn: 1, before: false })).toMatchObject({ status: 'refused' });
});

test('back goes ahead if an ignored file went before any of the undone work was there @posix @slow', async () => {
  const { session, sh } = await play('echo A=1 >> .env');
  sh('rm .env');
  await session.turn(() => sh('echo a comment > code.txt'));
  expect(await session.restore({ kind: 'back', turn: 1, before: false })).toMatchObject({ status: 'done' });
});

test('an oops that takes a copy out again keeps it too, until the user lets it go @posix @slow', async () => {
  const { api, session, sh, undo, restore, expire } = await play(CONVERT);
  await undo();
  await restore({ kind: 'redo', turn: 1 });
  sh('rm data/notes');
  await restore({ kind: 'oops' });
  expect((await expire()).kept).toMatchObject([{ undone: { files: ['out.txt'], originals: ['data/notes'] } }]);
  expect((await api.snapshots.sweep({ discard: session.id })).expired).toEqual([session.id]);
});

test('a file that the main checkout got during the session is known when a turn takes it @posix @slow', async () => {
  const { turnwise, api, session, sh, restore, expire } = await play('echo 1 > one');
  sh(`mkdir $MAIN/data; seq -f 'line %g of the plan for the year' 40 | tee $MAIN/data/plan | rev > $MAIN/data/other`);
  await api.turns.start({ sessionId: session.id, prompt: '' });
  const database = openSqlite(turnwise.data.database);
  await expect.poll(() => database.prepare('SELECT path FROM ignoredContents WHERE inCheckout').all()).toHaveLength(2);
  database.close();
  sh('sed s/year/month/ $MAIN/data/plan > plan; rm $MAIN/data/plan');
  await api.turns.end({ sessionId: session.id });
  await session.turn(() => sh('base64 $MAIN/data/other > out.txt; : > $MAIN/data/other'));
  expect(await session.restore({ kind: 'undo', turn: 2 })).toMatchObject({ status: 'refused' });
  await restore({ kind: 'undo', turn: 3 });
  expect((await expire()).kept[0].undone.originals).toContain('data/other');
});

test('going back over a copy that was made by hand keeps it too @posix @slow', async () => {
  const { sh, restore, expire } = await play('echo 1 > one');
  sh(`${CONVERT}; rm data/notes`);
  await restore({ kind: 'back', turn: 1, before: false });
  expect((await expire()).kept).toMatchObject([{ undone: { files: ['out.txt'], originals: ['data/notes'] } }]);
});
