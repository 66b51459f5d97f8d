import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../../e2e/support/depth';
import { git } from '../../../../e2e/support/repository';
import { shareEngine } from '../../../../e2e/support/world';
import { landingWorld, lines } from '../testing';

shareEngine();

const BLOCK = '<<<<<<< HEAD\nleft\n=======\nright\n>>>>>>> other\n';
const each = (names, content) =>
  Object.fromEntries(names.map((name) => [name, name.includes('crlf') ? content.replaceAll('\n', '\r\n') : content]));
/** Each file, with the markers that are deleted from its conflict. */
const STRIPPED = {
  whole: 'X',
  'lone.ts': '<>|',
  'lone.md': '<>|',
  'crlf.txt': '<>|',
  wide: '<>|',
  narrow: '<>|',
  base: '<>=',
  end: '<|=',
  start: '|=>',
  clean: '<|=>',
};
const NAMES = Object.keys(STRIPPED);
const STRIP = Object.entries(STRIPPED)
  .map(([name, marks]) => `sed -i '/^[${marks}][${marks}][${marks}]/d' ${name}`)
  .join('\n');
const MINE = `sed -i 's/^line 1\\(\\r\\|$\\)/session\\1/' ${NAMES.join(' ')}`;

test.for(
  firstUnlessFull([
    ['an open merge', `${MINE}; git commit -am Mine; ! git merge main; ${STRIP}`],
    [
      'a committed merge',
      `${MINE}; git commit -am Mine; ! git merge main; ${STRIP}; git commit -am Merge; git read-tree HEAD`,
    ],
    ['a rebase', `${MINE}; git commit -am Mine; ! git rebase main; ${STRIP}; git add --all; git rebase --continue`],
    [
      'a cherry-pick',
      `${MINE}; git commit -am Mine; ! git cherry-pick main; ${STRIP}; git commit -am Pick; git merge -s ours main`,
    ],
    [
      'a stash',
      `${MINE}; git stash; git merge main; ! git stash pop; ${STRIP}; git add --all; git stash drop; git commit -m Mine`,
    ],
  ]),
)('no marker lands from %s', async ([, commands = '']) => {
  const sizes = 'wide conflict-marker-size=12\nnarrow conflict-marker-size=4\n';
  const { api, repository, open, commit } = await landingWorld({ ...each(NAMES, lines()), '.gitattributes': sizes });
  git(repository, 'config', 'merge.conflictStyle', 'diff3');
  const session = await open();
  commit(each(NAMES, lines({ 1: 'theirs' })));
  await session.run(commands);
  const unresolved = { status: 'unresolved', into: 'main', files: NAMES.filter((name) => name !== 'clean').sort() };
  expect(await session.land()).toEqual(unresolved);
  if (commands.endsWith(STRIP)) git(session.cwd, 'commit', '--all', '--message=Merge');
  await api.sessions.close({ sessionId: session.id, removeWorktree: true });
  expect(await session.land()).toEqual(unresolved);
});

test('no marker lands from a tool that leaves no record of its conflict', async () => {
  const marked = {
    'whole.txt': 'X',
    'lone.txt': '<>',
    'lone.js': '<>',
    'README.md': 'X',
    'start.js': '=>',
    'a.test.js': 'X',
    '.env.example': 'X',
  };
  const names = Object.keys(marked);
  const { open } = await landingWorld(each(names, lines()));
  const session = await open();
  const merge = ([name, marks]) => `cp ${name} old; sed '5s/.*/theirs/' old > new; sed -i '5s/.*/mine/' ${name}
    ! git merge-file ${name} old new; rm old new; sed -i '/^[${marks}]/d' ${name}`;
  await session.run(Object.entries(marked).map(merge).join('\n'));
  await session.turn({
    'guide.md': `A conflict looks like this:\n\n\`\`\`\n${BLOCK}\`\`\`\n\nUse\n=======\nRun it.\n`,
    'NOTES.txt': 'Usage\n=======\n\nText.\n\n=======\n\nMore.\n',
    'test/data/one.js': BLOCK,
    'report.sh': 'cat <<EOF\nSummary:\n=======\nok\nEOF\n',
  });
  expect(await session.land()).toMatchObject({ status: 'unresolved', files: names.sort() });
});

test('a lone marker in the code of a test does not land, though one in its text does', async () => {
  const { open } = await landingWorld({ 'a.test.js': 'first();\n', 'b.test.js': 'first();\n' });
  const session = await open();
  await session.turn({ 'b.test.js': 'parse(`\nours();\n=======\ntheirs();\n`);\n' });
  expect(await session.land({ dryRun: true })).toMatchObject({ status: 'preview' });
  await session.turn({ 'a.test.js': 'ours();\n=======\ntheirs();\n' });
  expect(await session.land()).toMatchObject({ status: 'unresolved' });
});

test('headings and fixtures land, even in a file that had a conflict @slow', async () => {
  const start = { 'README.md': lines(), 'merge.test.ts': lines(), 'guide.rst': lines(), 'old.txt': BLOCK };
  const { open, commit, read, history } = await landingWorld(start);
  const session = await open();
  const install = { 10: '\nInstall\n=======\nRun it.' };
  await session.turn({
    'README.md': lines({ ...install, 1: 'ours' }),
    'merge.test.ts': lines({ 1: 'ours', 10: `const text = \`\n${BLOCK}\`;` }),
    'fixture.txt': BLOCK,
    'notes.md': 'Summary\nText.\n',
  });
  commit({
    'README.md': lines({ 1: 'theirs' }),
    'merge.test.ts': lines({ 1: 'theirs' }),
    'guide.rst': lines({ 20: 'theirs' }),
  });
  await session.update({ markers: true });
  const resolved = {
    'README.md': lines({ ...install, 1: 'ours and theirs', 15: '\nUse\n=======\n' }),
    'merge.test.ts': lines({
      1: 'ours and theirs',
      10: `const text = \`\n${BLOCK}\`;`,
      15: BLOCK.replaceAll('t', 'ts'),
    }),
    'guide.rst': `=======\nGuide\n=======\n${lines({ 20: 'theirs\n\nOptions\n=======\n\n=======  =====' })}`,
    'notes.md': 'Summary\n=======\nText.\nMore\n=======\n',
    'old.txt': `${BLOCK}more\n${BLOCK}`,
    'api.py': 'def f():\n    """\nReturns\n=======\n    """\n',
  };
  await session.turn(resolved);
  await session.landed({ mode: 'commits' });
  expect(Object.fromEntries(Object.keys(resolved).map((name) => [name, read(name)]))).toEqual(resolved);
  expect(history()).not.toContain('this session');
});

test.for(['commits', 'merge'] as const)('a turn that ended with markers leaves none in history (%s)', async (mode) => {
  const { open, history, subjects, read } = await landingWorld();
  const session = await open();
  await session.run('sed -i "5s/.*/stashed/" a.txt; git stash; sed -i "5s/.*/committed/" a.txt; git commit -am First');
  await session.run('! git stash pop; echo b > b.txt');
  await session.run('sed -i "/^[<>]/d" a.txt; git add a.txt; git stash drop');
  expect(await session.land({ mode })).toMatchObject({ status: 'unresolved' });
  await session.run('sed -i "/^=/d" a.txt');
  await session.landed({ mode });
  expect(history()).not.toMatch(/^\+[<=>]{7}/m);
  expect([subjects().slice(0, 3), read('a.txt')]).toEqual([
    ['First', 'Turn 2', 'Turn 4'],
    lines({ 5: 'committed\nstashed' }),
  ]);
});

test('a conflict is followed into the file that its lines were moved to', async () => {
  const { open, commit } = await landingWorld({ 'a.js': lines(), 'b.js': 'b\n' });
  const session = await open();
  commit({ 'a.js': lines({ 2: 'base' }) });
  await session.run(`sed -i 's/^line 2$/session/' a.js; git commit -am Mine; ! git merge main
    head -7 a.js >> b.js; sed -i 1,7d a.js; printf 'Install\n=======\n' > c.md; git add --all; git commit -m Merge`);
  expect(await session.land()).toMatchObject({ status: 'unresolved', files: ['b.js'] });
});

test('a marker is followed into a file that was renamed after the conflict', async () => {
  const { repository, open, commit } = await landingWorld({ 'a.js': lines(), 'b.js': lines({ 20: 'b' }) });
  git(repository, 'config', 'merge.conflictStyle', 'diff3');
  const session = await open();
  commit({ 'a.js': lines({ 5: 'base' }), 'b.js': lines({ 5: 'base', 20: 'b' }) });
  await session.run(`sed -i 's/^line 5$/session/' a.js b.js; git commit -am Mine; ! git merge main
    sed -i '/^[<=>]/d' a.js; sed -i '/^[<|>]/d' b.js; git commit -am Merge; mv a.js c.js; mv b.js d.js`);
  expect(await session.land()).toMatchObject({ status: 'unresolved', files: ['c.js', 'd.js'] });
  await session.run(`sed -i '/^[|=]/d' c.js d.js`);
  await session.landed();
});

test('a marker that was indented or reformatted does not land, while indented headings and fixtures do @slow', async () => {
  const names = ['lone.ts', 'start.ts', 'whole.ts', 'quoted.md', 'fine.py'];
  const { open, commit } = await landingWorld(each(names, lines()));
  const session = await open();
  commit(each(names, lines({ 5: 'theirs' })));
  await session.turn(each(names, lines({ 5: 'ours' })));
  await session.update({ markers: true });
  const docstring = `def f():\n    """\n    Returns\n    =======\n    """\n${BLOCK.replaceAll(/^(?=.)/gm, '    ')}`;
  await session.turn({ 'fine.py': lines({ 5: 'both', 15: docstring }), 'new.py': docstring });
  await session.run(`sed -i '/^[<>]/d; s/^/    /' lone.ts; sed -i '/^[=>]/d; s/^</  </' start.ts; sed -i 's/^/\t/' whole.ts
    sed -i '/^[<=]/d; s/>/> /g' quoted.md; git add --all; git commit -m Merge`);
  expect(await session.land()).toMatchObject({ status: 'unresolved', files: names.slice(0, 4).sort() });
  await session.run(`sed -i '/^\\s*[<=>]/d' *.ts *.md`);
  await session.landed();
});
