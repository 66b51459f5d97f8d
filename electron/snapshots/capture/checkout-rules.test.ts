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

test('an untracked file for secrets is not stored once it has a key of an ignored one, and source code is @slow', async () => {
  const { repository, stored, turn } = await setUp({ '.gitignore': '.env\n', 'tracked.env': '' });
  await turn({ '.env': `KEY=${KEY}\n` });
  expect(await turn({ 'test.env': `DEBUG=1\nKEY=${KEY}\n`, 'other.env': 'DEBUG=1\n' })).toMatchObject({
    files: ['other.env'],
    notCovered: [{ path: 'test.env', reason: 'once-ignored' }],
  });
  const ofMain = KEY.replace('9f', '8e');
  writeFiles(repository, { '.env.production': `KEY=${ofMain}\n` });
  await turn({ 'other.env': `DEBUG=1\nKEY=${KEY}\n`, 'prod.env': `A=${ofMain}\n` });
  for (const key of [KEY, ofMain]) expect(stored()).not.toContain(key);
  expect((await turn({ 'tracked.env': `KEY=${KEY}\n` })).files).toEqual(['tracked.env']);
  expect((await turn({ 'secrets.ts': `export const key = '${KEY}';\n` })).files).toEqual(['secrets.ts']);
});
