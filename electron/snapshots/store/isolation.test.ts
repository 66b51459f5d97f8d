import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { UserGit } from '../../git/user-git';
import { numbered } from '../testing/project';
import { start } from '../testing/start';

afterEach(() => vi.unstubAllEnvs());

const text = (edits = {}) => numbered(12, { 1: 'crlf\r', 2: 'trailing  ', 3: 'SECRET $Id$', ...edits });

/** An undo that needs a real merge, a back and an oops, each exact to the byte. */
async function expectExactRestores(p) {
  p.write({ 'd/f': text(), f: text(), endings: 'a\nb\n' });
  const original = p.disk();
  const turn = await p.turn({ 'd/f': text({ 2: 'turn', 3: 'turn' }), endings: 'a\r\nb\r\n' });
  p.write({ 'd/f': text({ 2: 'turn', 3: 'turn', 9: 'later' }) });
  expect(await p.store.changes(turn.pre, turn.post)).toMatchObject([
    { path: 'd/f', added: 2, removed: 2, binary: false },
    { path: 'endings', added: 2, removed: 2 },
  ]);
  expect((await p.store.patch(turn.pre, turn.post)).toString()).toContain('+++ b/d/f\n@@ -1,6 +1,6 @@\n crlf\r\n');

  await p.undo(turn);
  expect(p.read('d/f')).toBe(text({ 9: 'later' }));
  const undone = p.disk();
  await p.back(turn.pre);
  expect(p.disk()).toEqual(original);
  await p.oops();
  expect(p.disk()).toEqual(undone);
}

const hostile = [
  ['core.autocrlf=true', '[core]\nautocrlf = true\nsafecrlf = true', ''],
  ['core.autocrlf=input', '[core]\nautocrlf = input', ''],
  ['text=auto', '', '* text=auto eol=crlf ident'],
  ['a lossy filter', '[filter "x"]\nclean = grep -v SECRET\nsmudge = cat', '* filter=x'],
  ['an LFS filter that cannot run', '[filter "lfs"]\nprocess = false\nrequired = true', '* filter=lfs -text'],
  ['diff options', '[diff]\nnoprefix = true\ncontext = 0\nexternal = false\n[color]\nui = always', ''],
  ['textconv', '[diff "x"]\ntextconv = false\nbinary = true', '* diff=x'],
  ['apply.whitespace=fix', '[apply]\nwhitespace = fix', ''],
  ['apply.whitespace=error', '[apply]\nwhitespace = error', ''],
  ['a merge driver', '[merge "x"]\ndriver = false\n[merge]\ndefault = x', '* merge=x -diff'],
  ['signing and no identity', '[commit]\ngpgsign = true\n[gpg]\nprogram = false\n[user]\nuseConfigOnly = true', ''],
];

describe("the user's git setup changes nothing", () => {
  test.each(hostile)('%s, in the repository and globally', async (_, config, attributes) => {
    const p = await start({ a: 'a\n' });
    p.write({
      '.git/config': `${p.read('.git/config')}${config}\n`,
      '.gitattributes': attributes,
      '../home/.gitconfig': config,
      '../home/git/attributes': attributes,
    });
    vi.stubEnv('HOME', p.path('../home'));
    vi.stubEnv('XDG_CONFIG_HOME', p.path('../home'));
    await p.store.close();
    await p.open();
    await expectExactRestores(p);
    const stored = p.git(`--git-dir=${p.storeDir}`, 'cat-file', 'blob', `${await p.folder.capture()}:files/f`);
    expect(stored).toBe(text().trimEnd());
  });

  test('GIT_* variables, as inside a hook', async () => {
    const p = await start({ a: 'a\n' });
    await p.store.close();
    p.delete('../store');
    for (const name of ['DIR', 'WORK_TREE', 'INDEX_FILE', 'OBJECT_DIRECTORY', 'COMMON_DIR', 'EXTERNAL_DIFF']) {
      vi.stubEnv(`GIT_${name}`, p.path('../trap'));
    }
    vi.stubEnv('GIT_DEFAULT_HASH', 'sha256');
    vi.stubEnv('GIT_DIFF_OPTS', '--unified=0');
    vi.stubEnv('GIT_LITERAL_PATHSPECS', '1');
    vi.stubEnv('GIT_CONFIG_PARAMETERS', "'core.bigFileThreshold=1'");
    await p.open();
    await expectExactRestores(p);
    expect(existsSync(p.path('../trap'))).toBe(false);
  });

  test.each(['--assume-unchanged', '--skip-worktree'])('a file marked %s', async (flag) => {
    const p = await start({ 'd/f': 'committed\n' });
    p.git('update-index', flag, 'd/f');
    await expectExactRestores(p);
    expect(p.git('status', '--porcelain', 'd')).toBe('');
  });

  test('a sparse checkout, with a new file outside its cone', async () => {
    const p = await start({ 'in/a': 'a\n', 'out/b': 'b\n', '.gitignore': '*.log\n', 'x.log': '' });
    p.git('sparse-checkout', 'set', '--sparse-index', 'in');
    await expectExactRestores(p);
    expect(p.read('out/b')).toBeUndefined();
  });

  test('a repository with SHA-256 ids', async () => {
    const p = await start();
    p.delete('.git');
    p.git('init', '-q', '--object-format=sha256');
    p.commit({ a: 'a\n' });
    expect(p.git('rev-parse', 'HEAD')).toHaveLength(64);
    await expectExactRestores(p);
  });

  test('a repository that is pruned, locked, or deleted by the turn', async () => {
    const p = await start({ a: 'a\n', '.gitignore': '*.log\n' });
    p.write({ untracked: 'untracked\n', 'x.log': '' });
    const before = p.disk();
    const pre = await p.folder.capture();
    p.git('gc', '-q', '--prune=now');
    p.write({ '.git/index.lock': '' });
    await expectExactRestores(p);
    for (const name of ['.git', 'a', 'untracked']) p.delete(name);
    expect(p.filesIn(await p.folder.capture())).not.toContain('x.log');
    await p.back(pre, { force: true });
    expect(p.disk()).toEqual(before);
  });
});

test("nothing in the user's .git is written, and no hook or monitor runs", async () => {
  const p = await start({ a: 'a\n', '.gitignore': '*.log\n', 'x.log': '' });
  p.write({ a: 'stashed\n' });
  p.git('stash', '-q');
  p.write({ a: 'staged\n' });
  p.git('add', 'a');
  for (const hook of ['reference-transaction', 'post-index-change', 'post-checkout', 'monitor']) {
    p.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch '${p.dir}/ran'\nexit 1\n` });
    chmodSync(p.path(`.git/hooks/${hook}`), 0o755);
  }
  p.git('config', 'core.fsmonitor', p.path('.git/hooks/monitor'));
  const fingerprint = () =>
    readdirSync(p.path('.git'), { recursive: true }).map((name) => {
      const file = join(p.path('.git'), name);
      const stats = statSync(file);
      return [
        name,
        stats.isFile() && `${stats.ctimeMs} ${createHash('sha1').update(readFileSync(file)).digest('hex')}`,
      ];
    });
  const before = fingerprint();

  await expectExactRestores(p);
  await p.store.keep('session', '001/pre', await p.folder.capture());
  await p.store.collectGarbage();
  expect(fingerprint()).toEqual(before);
  expect(existsSync(join(p.dir, 'ran'))).toBe(false);
});

test("git runs outside the engine's process group, to which a terminal sends Ctrl-C @posix", async () => {
  const { child, ended } = UserGit.reader((await start({ f: 'f\n' })).root).start(['cat-file', '--batch']);
  const group = execFileSync('ps', ['-o', 'pgid=', '-p', String(child.pid)], { encoding: 'utf8' });
  child.stdin.end();
  expect([Number(group), (await ended).code]).toEqual([child.pid, 0]);
});
