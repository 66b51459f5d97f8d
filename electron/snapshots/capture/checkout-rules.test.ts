import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { git, readFiles, writeFiles } from '../../../e2e/support/repository';
import { shareEngine, startWorld } from '../../../e2e/support/world';

shareEngine();

const KEY = 'sk_live_9f8a7s6d5f4g3h2j1k0lq8w7e6r5';

async function setUp(files) {
  const { api, turnwise, repository, project, open } = await startWorld(files);
  const session = await open();
  const store = `--git-dir=${turnwise.data.store(project.id)}`;
  const stored = () => git(repository, store, 'cat-file', '--batch-all-objects', '--batch');
  return { api, repository, session, stored, turn: (written) => session.turn(() => writeFiles(session.cwd, written)) };
}

test.for([
  ['local.env', '.gitignore', 'local.env\n'],
  ['app/config.local.json', 'app/.gitignore', '\uFEFF/*.[Ll]ocal.*\r\n'],
])('%s is neither stored nor overwritten once the main checkout ignores it @slow', async ([file, rules, rule]) => {
  const { api, repository, session, stored, turn } = await setUp({ '.gitignore': 'dist/\n' });
  await turn({ [file]: 'KEY=placeholder\n' });
  writeFiles(repository, { [rules]: rule });
  writeFiles(session.cwd, { [file]: `KEY=${KEY}\n` });
  expect((await turn({ 'b.txt': 'b\n' })).notCovered).toEqual([{ path: file, reason: 'once-ignored' }]);
  expect(await session.restore({ kind: 'back', turn: 1, before: false })).toMatchObject({ status: 'done' });
  await api.sessions.close({ sessionId: session.id, removeWorktree: true, force: true });
  expect(existsSync(session.cwd)).toBe(false);
  await api.sessions.resume(session);
  await turn({ 'c.txt': 'c\n' });
  expect(readFiles(session.cwd)[file]).toBe(`KEY=${KEY}\n`);
  expect(stored()).toContain('placeholder');
  expect(stored()).not.toContain(KEY);
});

test('the main checkout’s rules spare tracked files, other work, and what the session took off the list @slow', async () => {
  const { repository, turn } = await setUp({ '.gitignore': '*.local\n', 'config.json': '{}\n' });
  writeFiles(repository, { '.gitignore': '*.local\nconfig.json\nbuild/\n*.env\n!test.env\n' });
  const files = ['.gitignore', 'config.json', 'new.local', 'src/build/compile.ts', 'test.env'];
  expect(await turn(Object.fromEntries(files.map((file) => [file, '# new\n'])))).toMatchObject({
    files,
    notCovered: [],
  });
});

test('an exact copy of an ignored secret is not stored, and work that only shares a value with it is @slow', async () => {
  const { stored, turn } = await setUp({ '.gitignore': '.env\n' });
  await turn({ 'defaults.env': 'PORT=1\n', '.env.bak': '' });
  await turn({ '.env': `KEY=${KEY}\n` });
  await turn({ '.env.bak': `KEY=${KEY}\n`, notes: `KEY=${KEY}\n` });
  expect(stored()).not.toContain(KEY);
  expect((await turn({ 'secrets.tf': `tenant = "${KEY}"\n` })).files).toEqual(['secrets.tf']);
  await turn({ '.env': 'PORT=1\n' });
  expect((await turn({ 'defaults.env': 'PORT=1\n' })).notCovered.map(({ path }) => path)).toEqual([
    '.env.bak',
    'notes',
  ]);
});
