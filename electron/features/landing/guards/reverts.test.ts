import path from 'node:path';
import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../../e2e/support/depth';
import { git, writeFiles } from '../../../../e2e/support/repository';
import { shareEngine } from '../../../../e2e/support/world';
import { landingWorld, lines } from '../testing';

shareEngine();

const LONG_AGO = { GIT_AUTHOR_NAME: 'Colleague', GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z' };
const filesOf = ({ reverts }) => [...new Set<string>(reverts.flatMap(({ files }) => files))].sort();
/** Twenty lines that no other file has, so that nothing looks moved. */
const text = (name, replaced = {}) =>
  lines(replaced)
    .replaceAll(/^(?=.)/gm, `${name} `)
    .replaceAll(/^.* GONE\n/gm, '');
const column = (cases, index) =>
  Object.fromEntries(Object.entries(cases).map(([name, steps]) => [name, text(name, steps[index])]));
const taken = (cases) =>
  Object.keys(cases)
    .filter((name) => name.startsWith('back'))
    .sort();

test.for(
  firstUnlessFull([
    'git cherry-pick main && git commit --amend --no-edit --signoff',
    'git merge --squash main',
    'git checkout main -- a.txt fix.txt && git commit -C main',
    'git diff HEAD main | git apply',
    'git show main:a.txt > a.txt; git show main:fix.txt > fix.txt',
  ]),
)('undoing what came by `%s` is refused, and lands only on the word of the user @slow', async (arrival) => {
  const { api, repository, open, colleague, everything, read } = await landingWorld();
  const session = await open();
  colleague('sed -i "s/^line 5$/fixed/" a.txt; echo fix > fix.txt');
  const commit = git(repository, 'rev-parse', 'main');
  await session.run(`${arrival}; echo mine > mine.txt; sed -i "s/^line 15$/mine/" a.txt`);
  await session.turn({ 'two.txt': 'two\n' });
  await session.update();

  const refused = {
    status: 'refused',
    forceable: true,
    reason: expect.stringContaining('by Colleague (a.txt, fix.txt)'),
  };
  expect(await session.restore({ kind: 'undo', turn: 1 })).toEqual(refused);
  expect(await session.restore({ kind: 'back', turn: 1, before: true })).toMatchObject({ status: 'refused' });
  await session.undo(1, 'mine.txt');
  await api.snapshots.restore({ sessionId: session.id, request: { kind: 'undo', turn: 1 }, force: true });

  const before = everything(session);
  const reverts = [{ commit, author: 'Colleague', subject: 'Fix', files: ['a.txt', 'fix.txt'] }];
  expect(await session.land()).toMatchObject({ status: 'reverts', plan: { reverts } });
  expect(everything(session)).toEqual(before);
  await session.landed({ allowRevert: true });
  expect(read('a.txt')).toBe(lines());
});

test('a reversal of one hunk is told from an edit of the same lines @slow', async () => {
  // The colleague's version, then the session's.
  const cases = {
    'back-edit': [{ 5: 'fixed' }, {}],
    'back-one-hunk': [{ 5: 'fixed', 15: 'also' }, { 15: 'also' }],
    'back-one-line': [{ 5: 'fixed', 6: 'also' }, { 6: 'also' }],
    'back-addition': [{ 5: 'line 5\nguard' }, { 15: 'mine' }],
    'back-deletion': [{ 5: 'GONE' }, { 15: 'mine' }],
    'back-addition-beside-an-edit': [{ 5: 'line 5\nnull guard' }, { 6: 'mine' }],
    'back-beside-an-edit': [{ 5: 'fixed' }, { 6: 'mine' }],
    'back-order': [{ 5: 'line 6', 6: 'line 5' }, { 15: 'mine' }],
    'back-order-beside-an-edit': [
      { 5: 'line 6', 6: 'line 5', 15: 'also' },
      { 7: 'mine', 15: 'also' },
    ],
    'back-swapped-values': [{ 5: 'line 7', 7: 'line 5' }, { 15: 'mine' }],
    'moved-on': [
      { 5: 'line 6', 6: 'line 5' },
      { 5: 'GONE', 7: 'line 7\nline 5' },
    ],
    'order-kept': [
      { 5: 'line 6', 6: 'line 5' },
      { 5: 'line 6', 6: 'mine\nline 5' },
    ],
    edited: [{ 5: 'fixed' }, { 5: 'better' }],
    'edited-addition': [{ 5: 'line 5\nguard' }, { 5: 'line 5\nother' }],
    shortened: [{ 5: 'line 5\none\ntwo' }, { 5: 'line 5\none' }],
    deleted: [{ 5: 'fixed' }, { 5: 'GONE' }],
    'deleted-block': [{ 5: 'line 5\nguard' }, { 4: 'GONE', 5: 'GONE', 6: 'GONE' }],
    moved: [{ 5: 'line 5\nguard' }, { 15: 'line 15\nguard' }],
    'filled-gap': [{ 5: 'GONE' }, { 5: 'mine' }],
    elsewhere: [{ 5: 'fixed' }, { 5: 'fixed', 15: 'line 5' }],
  };
  const { repository, open, commit } = await landingWorld(column(cases, 2));
  const session = await open();
  commit(column(cases, 0));
  await session.update();
  await session.turn(column(cases, 1));
  git(repository, 'clone', '--bare', '.', '../remote.git');
  git(repository, 'remote', 'add', 'origin', path.resolve(repository, '../remote.git'));
  for (const mode of ['squash', 'merge', 'commits', 'pr'] as const) {
    const result = await session.land({ mode });
    expect([result.status, 'plan' in result && filesOf(result.plan)]).toEqual(['reverts', taken(cases)]);
  }
});

test.for(['during', 'before'])(
  'a stale copy is named although it was split into other files, for a commit %s the session @slow',
  async (when) => {
    const fixes = { edit: { 15: 'fixed' }, addition: { 15: 'line 15\nguard' }, deletion: { 15: 'GONE' } };
    const cases = {};
    for (const [kind, fix] of Object.entries(fixes)) {
      for (const way of ['gone', 'cut']) {
        cases[`back-${kind}-${way}`] = [fix, {}];
        cases[`kept-${kind}-${way}`] = [fix, fix];
      }
    }
    const { open, commit, colleague, repository } = await landingWorld(column(cases, 2));
    const early = when === 'during' && (await open());
    if (early) commit(column(cases, 0));
    else {
      writeFiles(repository, column(cases, 0));
      colleague(':');
    }
    const session = early || (await open());
    if (early) await session.update();
    const split = Object.entries(column(cases, 1)).flatMap(([name, content]) => {
      const all = content.split(/(?<=\n)/);
      const [start, middle, end] = [all.slice(0, 7), all.slice(7, 12), all.slice(12)].map((part) => part.join(''));
      const first = name.endsWith('gone')
        ? { [`${name}.a`]: start, [`${name}.b`]: middle }
        : { [name]: start + middle };
      return Object.entries({ ...first, [`${name}.c`]: end });
    });
    await session.turn(Object.fromEntries(split));
    await session.run('rm *-gone');
    expect(filesOf(await session.plan())).toEqual(taken(cases));
  },
);

test.for<[string, string, boolean]>([
  ['a guard', 'stale', true],
  ['a value', 'stale', true],
  ['a guard', 'current', false],
  ['a value', 'current', false],
])('after a commit of %s, a %s copy is split and restyled @slow', async ([kind, copy, asks]) => {
  const fn = (name, first = '', status = 204) =>
    `function ${name}(options, request) {\n${first}  var headers = collect${name}(request);\n  var status = options.${name}Status || ${status};\n  log(headers);\n  return respond(status, headers);\n}\n`;
  const guard = "  if (request.origin === 'null') throw new Error('forbidden');\n";
  const [old, fixed] = [fn('second'), kind === 'a guard' ? fn('second', guard) : fn('second', '', 200)];
  const { open, commit } = await landingWorld({ 'index.js': fn('first') + old + fn('third') });
  const session = await open();
  commit({ 'index.js': fn('first') + fixed + fn('third') });
  await session.update();
  const moved = (copy === 'stale' ? old : fixed) + fn('third');
  await session.turn({
    'index.js': fn('first'),
    'rest.js': moved.replaceAll('var', 'let').replaceAll('options', 'opts'),
  });
  expect(filesOf(await session.plan())).toEqual(asks ? ['index.js'] : []);
});

test('a stale copy is named although it was reformatted, or edited at the same place @slow', async () => {
  const file = (middle) => `const options = {\n  origin: '*',\n${middle}};\n${'  {\n    run();\n  }\n'.repeat(3)}`;
  const [old, fixed] = ['  status: 204\n', '  status: 200\n'];
  const guard = `${old}  if (req.origin === 'null') return next(new Error('forbidden'));\n`;
  const wider = (code) => code.replaceAll('  ', '    ').replaceAll("'", '"');
  // The colleague's version, then the session's.
  const cases = {
    'back-comma': [file(fixed), file('  status: 204,\n  maxAge: 600\n')],
    'back-reformatted': [file(fixed), wider(file(old))],
    'back-wrapped': [file(fixed), file('  status:\n    204 // as ever\n')],
    'back-argument': [file('  status: 204 + extra\n'), wider(file(old))],
    'back-deletion': [file(''), wider(file(old))],
    'back-guard': [file(guard), wider(file(old))],
    'back-guard-replaced': [file(guard), file(`${old}  debug(req.method);\n`)],
    reformatted: [file(fixed), wider(file(fixed))],
    'guard-reformatted': [file(guard), wider(file(guard))],
    'guard-rewritten': [file(guard), file(`${old}  if (isNull(req.origin)) return deny(next);\n`)],
    'other-argument': [file('  status: 204 + extra\n'), file('  status: 204 + more\n')],
    comma: [file(fixed), file('  status: 200,\n  maxAge: 600\n')],
  };
  const named = (pick) => Object.fromEntries(Object.entries(cases).map(([name, one]) => [name, pick(one)]));
  const { open, commit } = await landingWorld(named(() => file(old)));
  const session = await open();
  commit(named(([theirs]) => theirs));
  await session.update();
  for (const [name, [, mine]] of Object.entries(cases)) {
    // One at a time, since the same lines in another file would count as moved there.
    await session.turn({ ...named(([theirs]) => theirs), [name]: mine });
    expect([name, filesOf(await session.plan())]).toEqual([name, name.startsWith('back') ? [name] : []]);
  }
});

test('a stale copy is named although a name in the line has changed since', async () => {
  const old = (name) => `if (${name}.origin === allowed.origin && count < most) return;\n`;
  const cases = {
    'back-call': [(name) => old(name).replace('.origin', '.origin.toLowerCase()'), old('request')],
    'back-operator': [(name) => old(name).replace('<', '<='), old('request')],
    'back-condition': [(name) => old(name).replace(')', ' && !closed)'), old('request')],
    renamed: [(name) => old(name).replace('<', '<='), old('request').replace('<', '<=')],
  };
  const named = (pick) => Object.fromEntries(Object.entries(cases).map(([name, one]) => [name, pick(one)]));
  const { open, commit } = await landingWorld(named(() => old('req')));
  const session = await open();
  commit(named(([fix]) => fix('req')));
  await session.update();
  await session.turn(named(([, mine]) => mine));
  expect(filesOf(await session.plan())).toEqual(taken(cases));
});

test("a stale copy with an edit of its own is named, however old the file's last commit is", async () => {
  const { open, sh } = await landingWorld({ a: text('a'), b: text('b'), c: text('c') });
  sh('sed -i "5s/.*/fixed/" a b; echo added >> c; git commit -am Fix', undefined, LONG_AGO);
  const session = await open();
  await session.turn({ a: text('a', { 15: 'mine' }), b: text('b', { 5: 'better' }), c: text('c', { 1: 'mine' }) });
  expect((await session.plan()).reverts).toMatchObject([{ subject: 'Fix', files: ['a'] }]);
});

test.for([
  ['long before the session', 1600000000, 'sed -i "5s/.*/fixed/" a b', 0],
  ['among many edited files', 1600000000, 'sed -i "5s/.*/fixed/" a b', 12],
  ['days before the session', Math.floor(Date.now() / 1000) - 86400, 'echo guard >> a', 0],
])('a stale copy is named with a commit from %s, below hundreds of others @slow', async ([, at, fix, others]) => {
  const rest = (replaced) =>
    Object.fromEntries(Array.from({ length: others }, (_, n) => [`o${n}`, text(`o${n}`, replaced)]));
  const { open, sh } = await landingWorld({ a: text('a'), b: text('b'), ...rest({}) });
  sh(`${fix}; git commit -am Fix`, undefined, { ...LONG_AGO, GIT_COMMITTER_DATE: `${at} +0000` });
  sh(`(for n in $(seq 250); do printf 'commit refs/heads/main\\ncommitter C <c@example.com> %s +0000\\ndata 0\\n' $((${at} + n))
    [ $n -gt 1 ] || echo 'from refs/heads/main^0'; done) | git fast-import`);
  const session = await open();
  await session.turn({ a: text('a', { 15: 'mine' }), b: text('b', { 5: 'better' }), ...rest({ 1: 'mine' }) });
  expect((await session.plan()).reverts).toMatchObject([{ subject: 'Fix', files: ['a'] }]);
});

test.for(firstUnlessFull(['update', 'merge', 'rebase']))(
  'a conflict of a %s that is resolved with ours is named @slow',
  async (how) => {
    // The session's version, the colleague's, and the resolution.
    const cases = {
      'back-ours': [{ 5: 'ours' }, { 5: 'theirs' }, { 5: 'ours' }],
      'back-appended': [{ 20: 'line 20\nours' }, { 20: 'line 20\ntheirs' }, { 20: 'line 20\nours' }],
      'back-deleted': [{ 5: 'GONE' }, { 5: 'theirs' }, { 5: 'GONE' }],
      'back-kept': [{ 5: 'ours' }, { 5: 'GONE' }, { 5: 'ours' }],
      'back-then-edited': [{ 5: 'ours' }, { 5: 'theirs' }, { 5: 'ours' }],
      both: [{ 5: 'ours' }, { 5: 'theirs' }, { 5: 'ours\ntheirs' }],
      blended: [{ 5: 'ours' }, { 5: 'theirs' }, { 5: 'something new' }],
      'theirs-then-edited': [{ 5: 'ours' }, { 5: 'theirs' }, { 5: 'theirs' }],
    };
    const { api, open, commit, sh } = await landingWorld(column(cases, 3));
    const session = await open();
    commit(column(cases, 1));
    if (how === 'update') {
      await session.turn(column(cases, 0));
      await session.update({ markers: true });
      await session.turn(column(cases, 2));
      sh('git commit -am Merge', session.cwd);
    } else {
      await session.turn(() => {
        commit(column(cases, 0), 'Mine', session.cwd);
        sh(`! git ${how} main`, session.cwd);
        writeFiles(session.cwd, column(cases, 2));
        sh(`git add --all; git ${how} --continue`, session.cwd);
      });
    }
    await session.run('sed -i "5s/.*/later/" *-then-edited');
    expect(filesOf(await session.plan())).toEqual(taken(cases));
    await api.sessions.close({ sessionId: session.id, removeWorktree: true });
    expect(filesOf(await session.plan())).toEqual(taken(cases));
  },
);

test('a stale copy is named with each commit that it undoes, whatever kind of change that was', async () => {
  const names = ['chain', 'gone', 'old-name', 'mode', 'renamed-here', 'moved-there', 'crlf'];
  const { open, colleague } = await landingWorld({
    ...Object.fromEntries(names.map((name) => [name, text(name)])),
    binary: '\0old',
  });
  const session = await open();
  colleague('sed -i "5s/.*/first/" chain renamed-here moved-there', 'Edit');
  colleague('sed -i "5s/.*/second/" chain', 'Edit again');
  colleague(
    'rm gone; mv old-name new-name; mv moved-there there; chmod +x mode; printf "\\0new" > binary; : > empty',
    'Reshape',
  );
  colleague('sed -i "s/$/\\r/" crlf', 'Convert');
  await session.update();
  await session.run(`git restore --source=main~4 .; mv renamed-here here; mv moved-there there`);
  const { reverts } = await session.plan();
  expect(reverts.map(({ subject, files }) => `${subject}: ${files.join(' ')}`).sort()).toEqual([
    'Convert: crlf',
    'Edit again: chain',
    'Edit: renamed-here there',
    'Reshape: binary empty gone mode new-name',
  ]);
});

test('what a merge commit itself changed is named, and what it only brought is not laid to it', async () => {
  const { open, colleague, sh } = await landingWorld({ 'a.txt': text('a'), 'b.txt': text('b') });
  const session = await open();
  sh('git switch -c side');
  colleague('sed -i "1s/.*/side/" a.txt b.txt', 'Side');
  sh('git switch main');
  colleague('sed -i "20s/.*/main/" a.txt b.txt', 'Main');
  colleague('git merge --no-commit side; sed -i "10s/.*/settled/" a.txt', 'Merge');
  await session.update();
  await session.run('sed -i "10s/.*/a line 10/" a.txt; sed -i "1s/.*/b line 1/" b.txt');
  expect((await session.plan()).reverts).toMatchObject([
    { subject: 'Merge', files: ['a.txt'] },
    { subject: 'Side', files: ['b.txt'] },
  ]);
});

test('of the commits long before the session, only a revert or an old version of a file is named', async () => {
  const { open, sh } = await landingWorld({ 'a.txt': text('a'), 'b.txt': text('b') });
  const colleague = (commands, subject) =>
    sh(`${commands}; git add --all; git commit -m '${subject}'`, undefined, LONG_AGO);
  colleague('echo new > reverted.txt', 'Reverted');
  colleague('sed -i "5s/.*/fixed/" a.txt', 'Overwritten');
  colleague('echo obsolete > c.txt; echo obsolete >> b.txt', 'Tidied away');
  const session = await open();
  await session.run('git checkout HEAD~2 -- a.txt b.txt; git rm c.txt; git commit -m Tidy; git revert HEAD~3');
  expect((await session.plan()).reverts.map(({ subject }) => subject)).toEqual(['Overwritten', 'Reverted']);
});

test('what a colleague added just before the session is named if all of it goes from a file', async () => {
  // The colleague's version, then the session's.
  const cases = {
    'back-old-version': [{ 5: 'line 5\nguard' }, {}],
    'back-and-edited': [{ 5: 'line 5\nguard', 10: 'fixed' }, { 15: 'mine' }],
    'old-line': [{ 5: 'line 5\nguard' }, { 5: 'line 5\nguard', 15: 'GONE' }],
    'one-of-two': [{ 5: 'line 5\nguard', 15: 'line 15\nmore' }, { 15: 'line 15\nmore' }],
    rewritten: [{ 5: 'line 5\nguard' }, { 5: 'line 5\nother' }],
    block: [{ 5: 'line 5\nguard' }, { 4: 'GONE', 5: 'GONE', 6: 'GONE' }],
    moved: [{ 5: 'line 5\nguard' }, { 15: 'line 15\nguard' }],
  };
  const { open, commit, sh } = await landingWorld({ ...column(cases, 2), own: text('own'), gone: text('gone') });
  commit({ ...column(cases, 0), gone: text('gone', { 5: 'line 5\nguard' }), added: 'new\n' });
  sh('echo debugging >> own; git commit -am Debug');
  const session = await open();
  await session.turn({ ...column(cases, 1), own: text('own') });
  await session.run('rm gone added');
  const result = await session.land();
  expect([result.status, 'plan' in result && filesOf(result.plan)]).toEqual(['reverts', taken(cases)]);
});

test('an old commit that was merged just before the session counts as recent', async () => {
  const { open, sh } = await landingWorld({ 's.py': 'run()\n' });
  sh(`git switch -c fix; sed -i '1i check_auth()' s.py; git commit -am Secure; git switch main`, undefined, LONG_AGO);
  sh('git merge --no-ff fix');
  const session = await open();
  await session.run('git checkout HEAD~1 -- s.py');
  expect(await session.land()).toMatchObject({ status: 'reverts', plan: { reverts: [{ subject: 'Secure' }] } });
});

test('a restore to a version from before the session names the commit that it would take back', async () => {
  const { open, colleague } = await landingWorld({ 'a.txt': text('a') });
  colleague('sed -i "5s/.*/fixed/" a.txt', 'Overwritten');
  const session = await open();
  await session.turn({ 'a.txt': text('a') });
  await session.turn({ 'a.txt': text('a', { 15: 'mine' }).replace('a line 5', 'fixed') });
  colleague('echo b > b.txt');
  expect(JSON.stringify(await session.restore({ kind: 'undo', turn: 2 }))).toContain('“Overwritten”');
});

test("the session's own work can be taken back, however it reached the base @slow", async () => {
  const { repository, open, colleague, sh, read } = await landingWorld();
  const session = await open();
  await session.run('sed -i "5s/.*/merged by hand/" a.txt; git commit -am Mine');
  git(repository, 'merge', session.branch!);
  await session.turn({ 'b.txt': 'landed and rebased\n' });
  const { landing } = await session.landed();
  git(repository, 'reset', '--hard', 'HEAD~');
  colleague('sed -i "15s/.*/theirs/" a.txt');
  sh(`git cherry-pick ${landing.head}`);
  await session.update();

  await session.undo(2);
  await session.undo(1);
  expect((await session.landed()).plan.files).toMatchObject([{ path: 'a.txt' }, { path: 'b.txt' }]);
  expect(read('a.txt')).toBe(lines({ 15: 'theirs' }));
});

test('a pull request that is pushed again is checked against its base, and asks once @slow', async () => {
  const { repository, open, colleague, sh } = await landingWorld();
  sh('git clone --bare . ../remote.git; git remote add --fetch origin "$PWD/../remote.git"');
  const session = await open();
  await session.turn({ 'b.txt': 'b\n' });
  await session.landed({ mode: 'pr' });
  colleague('echo fix > fix.txt');
  git(repository, 'push', 'origin', 'main');
  await session.update();
  await session.run('rm fix.txt');
  expect(await session.land({ mode: 'pr' })).toMatchObject({ status: 'reverts' });
  await session.landed({ mode: 'pr', allowRevert: true });
  await session.turn({ 'b.txt': 'more\n' });
  await session.landed({ mode: 'pr' });
});

test("a colleague's file that is moved and reformatted is not taken back, and one that is deleted is @slow", async () => {
  const { open, commit } = await landingWorld();
  const session = await open();
  const calls = (name) => Array.from({ length: 8 }, (_, n) => `${name}${n}('${name}', x => x+${n})\n`).join('');
  const reformat = (code) =>
    code.replaceAll("'", '"').replaceAll(/\((.*), x => x\+(\d)\)/g, '(\n  $1,\n  (x) => x + $2,\n);');
  const small = "export const limit = {most:'ten'}\n";
  commit({ 'big.js': `import './dep'\n${calls('big')}`, 'small.js': small, 'gone.js': calls('gone') });
  await session.update();
  await session.turn({
    'lib/big.js': `import "../shared/dep";\n${reformat(calls('big'))}`,
    'lib/small.js': 'export const limit = {\n  most: "ten",\n};\n',
  });
  await session.run('rm big.js small.js gone.js');
  expect(filesOf(await session.plan())).toEqual(['gone.js']);
});
