import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { start } from '../testing/start';

describe('ignored files', () => {
  test.each([
    ['renamed', 'copy', (p) => p.move('.env', 'copy')],
    ['kept as a backup', 'copy', (p) => (p.move('.env', 'copy'), p.write({ '.env': 'other\n' }))],
    ['copied', 'copy', (p) => p.write({ copy: 'secret\n' })],
    ['linked', 'copy', (p) => linkSync(p.path('.env'), p.path('copy'))],
    ['moved over another file', 'notes', (p) => p.move('.env', 'notes')],
    ['renamed with its folder', 'copy/', (p) => p.move('keys', 'copy')],
  ])('one that is %s stays unread, and no restore deletes it', async (_, path, work) => {
    const p = await start({ '.gitignore': '.env\nkeys/\n', '.env': 'secret\n', 'keys/a': 'secret\n' });
    p.write({ notes: 'notes\n' });
    // Within one tick of the file system's clock, nothing tells which came first.
    await setTimeout(50);
    const turn = await p.turn(() => work(p));
    const after = p.disk();
    expect(await p.store.notCovered(turn.post)).toEqual([{ path, reason: 'once-ignored' }]);
    expect(p.filesIn(turn.post).filter((name) => name.startsWith(path))).toEqual([]);
    await p.undo(turn, { force: true });
    expect(p.disk()).toEqual(after);
  });

  test('one that is renamed while no engine runs stays unread', async () => {
    const p = await start({ '.gitignore': '.env\n' });
    await p.turn({ '.env': 'secret\n' });
    await setTimeout(50);
    const { post } = await p.turn({ notes: 'notes\n' });
    await p.store.close();
    p.move('.env', 'copy');
    await p.open({ previous: [post] });
    expect(await p.store.notCovered(await p.folder.capture())).toEqual([{ path: 'copy', reason: 'once-ignored' }]);
  });

  test('a new file is read although it was written under an ignored name', async () => {
    const p = await start({ '.gitignore': '*.part\n' });
    const turn = await p.turn(async () => {
      await setTimeout(50);
      p.write({ 'data.part': 'rows\n' });
      await p.folder.peek();
      p.move('data.part', 'data');
    });
    expect(await p.changed(turn)).toEqual(['added data']);
  });

  test.each(['undo', 'back'])('%s keeps a file that the turn stopped ignoring', async (kind) => {
    const p = await start({ '.gitignore': '.env\nout/\n', '.env': 'secret\n', 'out/deep/big': 'output\n' });
    const before = p.disk();
    const turn = await p.turn({ '.gitignore': '' });
    expect(p.filesIn(turn.post)).toEqual(['.gitignore']);
    expect(await p.changed(turn)).toEqual(['modified .gitignore']);
    expect((await p.store.patch(turn.pre, turn.post)).toString()).not.toContain('secret');

    const { notes } = await (kind === 'undo' ? p.undo(turn) : p.back(turn.pre));
    expect(notes).toContain('Ignored files are not restored: .env, out/.');
    expect(p.disk()).toEqual(before);
  });

  const isStored = (p, content) => {
    const id = execFileSync('git', ['hash-object', '--stdin'], { input: content, encoding: 'utf8' }).trim();
    return p.git(`--git-dir=${p.storeDir}`, 'cat-file', '--batch-all-objects', '--batch-check').includes(id);
  };

  test.each([
    ['.gitignore', (p) => p.write({ '.gitignore': '.env\n' })],
    ['a nested .gitignore', (p) => p.write({ 'app/.gitignore': '.env\n' })],
    ['a rule for its directory', (p) => p.write({ '.gitignore': 'app/\n' })],
    ['info/exclude', (p) => p.write({ '.git/info/exclude': '.env\n' })],
    ['core.excludesFile', (p) => p.git('config', 'core.excludesFile', `${p.dir}/excludes`)],
    ['an included config', (p) => p.write({ '../included': `[core]\nexcludesFile = ${p.dir}/excludes\n` })],
  ])('once %s ignores a file, its contents are neither stored nor overwritten', async (_, ignore) => {
    const p = await start({ a: 'a\n', '../excludes': '.env\n', '../included': '[user]\nname = a\n' });
    p.git('config', 'include.path', `${p.dir}/included`);
    const first = await p.turn({ 'app/.env': 'changeme\n' });
    const second = await p.turn(() => [ignore(p), p.write({ 'app/.env': 'real key\n' })]);
    expect(await p.store.unseenChanges(second.pre, second.post)).toEqual([
      { path: expect.stringMatching(/^app\/(\.env)?$/), reason: 'ignored' },
    ]);
    // Some of these take the rule away again.
    for (const restore of [
      () => p.undo(first),
      () => p.undo(second),
      () => p.back(first.post),
      () => p.back(first.pre),
    ]) {
      expect(await restore()).toMatchObject({ status: 'done' });
      const previous = [await p.folder.capture()];
      await p.store.close();
      await p.open({ previous });
      await p.folder.capture();
    }
    expect([p.read('app/.env'), isStored(p, 'changeme\n'), isStored(p, 'real key\n')]).toEqual([
      'real key\n',
      true,
      false,
    ]);
  });

  test.each([
    ['a stash', [], ['stash'], ['stash', 'pop']],
    ['an older commit', ['commit', '-qam', 'rule'], ['checkout', '-q', 'HEAD~'], ['checkout', '-q', '-']],
  ])('%s that lacks the rule does not expose a file', async (_, keep, leave, comeBack) => {
    const p = await start({ '.gitignore': '\n' });
    await p.turn({ '.gitignore': '.env\nkeys/\n', '.env': 'real key\n', 'keys/a': 'real key\n' });
    if (keep.length > 0) p.git(...keep);
    const away = await p.turn(() => p.git(...leave));
    expect(await p.store.notCovered(away.post)).toEqual(
      ['.env', 'keys/'].map((path) => ({ path, reason: 'once-ignored' })),
    );
    const back = await p.turn(() => p.git(...comeBack));
    expect([await p.store.notCovered(back.post), isStored(p, 'real key\n')]).toEqual([[], false]);
  });

  test.each([
    ['overwrites .gitignore', 'app', (p) => p.write({ '.gitignore': 'node_modules\n' })],
    ['deletes .gitignore', 'app', (p) => p.delete('.gitignore')],
    ['negates the rules', 'app', (p) => p.write({ 'app/.gitignore': '!.env\n!keys\n' })],
    ['moves their folder away from the rules', 'web/app', (p) => p.move('app', 'web/app')],
  ])('a turn that %s exposes no ignored file, until git tracks it', async (_, dir, work) => {
    const p = await start({ '.gitignore': '/app/.env\n/app/keys/\n', 'app/code': 'code\n' });
    p.write({ 'app/.env': 'real key\n', 'app/keys/a': 'real key\n', 'app/keys/public': 'public\n' });
    const turn = await p.turn(() => work(p));
    const withheld = (...names) => names.map((name) => ({ path: `${dir}/${name}`, reason: 'once-ignored' }));
    expect(await p.store.notCovered(turn.post)).toEqual(withheld('.env', 'keys/'));
    await p.store.close();
    await p.open({ previous: [turn.post] });
    const { post } = await p.turn(() => p.git('add', `${dir}/keys/public`));
    expect(await p.store.notCovered(post)).toEqual(withheld('.env', 'keys/a'));
    expect([isStored(p, 'public\n'), isStored(p, 'real key\n')]).toEqual([true, false]);
  });

  test('a rule that goes while Turnwise is not running exposes nothing', async () => {
    const p = await start({ '.gitignore': '.env\n', '.env': 'real key\n' });
    const previous = [await p.folder.capture()];
    await p.store.close();
    p.delete('.gitignore');
    await p.open({ previous });
    expect(p.filesIn(await p.folder.capture())).toEqual([]);
  });

  test.runIf(process.platform !== 'win32')(
    'a new file is read, though a pipe or an ignored file had its name',
    async () => {
      const p = await start({ '.gitignore': '/build\n', build: 'output\n' });
      execFileSync('mkfifo', [p.path('pipe')]);
      const { post } = await p.turn(async () => {
        await setTimeout(50);
        for (const name of ['pipe', 'build']) p.delete(name);
        p.write({ pipe: 'file\n', 'scripts/build': 'script\n' });
      });
      expect(p.filesIn(post)).toEqual(['.gitignore', 'pipe', 'scripts/build']);
    },
  );

  test("a nested repository's own info/exclude counts too", async () => {
    const p = await start({ a: 'a\n' });
    p.git('init', '-q', 'app');
    await p.turn({ 'app/conf/.env': 'changeme\n', 'app/code': '' });
    const { post } = await p.turn({ 'app/.git/info/exclude': '/conf/.env\n', 'app/conf/.env': 'real key\n' });
    expect([p.filesIn(post), isStored(p, 'real key\n')]).toEqual([['a', 'app/code'], false]);
  });

  test('a file that a restore has taken the rule from is captured once git tracks it', async () => {
    const p = await start({ a: 'a\n' });
    await p.undo(await p.turn({ '.gitignore': 'lib/\n', 'lib/code': 'code\n', 'lib/key': 'key\n' }));
    expect(await p.store.notCovered(await p.folder.capture())).toEqual([{ path: 'lib/', reason: 'once-ignored' }]);
    p.git('add', 'lib/code');
    expect(p.filesIn(await p.folder.capture())).toEqual(['a', 'lib/code']);
  });

  test('an ignored file that the last snapshot holds is not read after a restart', async () => {
    const p = await start({ a: 'a\n' });
    const turn = await p.turn({ '.env': 'first\n' });
    await p.store.close();
    p.write({ '.gitignore': '.env\n', '.env': 'real key\n' });
    await p.open({ previous: ['0'.repeat(40), turn.post] });
    await p.back(turn.post);
    await p.oops();
    expect([p.read('.env'), isStored(p, 'real key\n')]).toEqual(['real key\n', false]);
  });

  test.each(['', 'nested/'])('an ignored file is captured until `git rm --cached` (in "%s")', async (dir) => {
    const p = await start({ '.gitignore': 'conf/\n' });
    p.write({ [`${dir}conf/.env`]: 'first\n', [`${dir}conf/other`]: '' });
    if (dir) p.git('-C', dir, 'init', '-q');
    p.git('-C', `./${dir}`, 'add', '-f', 'conf');
    expect(await p.changed(await p.turn({ [`${dir}conf/.env`]: 'second\n' }))).toEqual([`modified ${dir}conf/.env`]);
    p.git('-C', `./${dir}`, 'rm', '-qf', '--cached', 'conf/.env');
    await p.turn({ [`${dir}conf/.env`]: 'real key\n' });
    expect(p.filesIn(await p.folder.capture())).toEqual(['.gitignore', `${dir}conf/other`]);
    expect(isStored(p, 'real key\n')).toBe(false);
  });

  test('a turn that writes files and their rule names them, apart from what a tool can make again', async () => {
    const p = await start({ a: 'a\n' });
    const turn = await p.turn(async () => {
      p.write({ 'node_modules/x/index.js': 'x\n', 'node_modules/.yarn-integrity': '', '.env': 'key\n' });
      await p.folder.peek();
      p.write({ '.gitignore': 'node_modules\n.env\n' });
    });
    expect(await p.changed(turn)).toEqual(['added .gitignore']);
    expect(await p.store.unseenChanges(turn.pre, turn.post)).toEqual([{ path: '.env', reason: 'ignored' }]);
  });

  test('oops leaves a restored ignored file that has been edited since', async () => {
    const p = await start({ a: 'a\n' });
    p.write({ '.env': 'changeme\n' });
    const turn = await p.turn(() => p.delete('.env'));
    p.write({ '.gitignore': '.env\n' });
    await p.undo(turn);
    p.write({ '.env': 'real key\n' });
    await p.oops();
    expect([p.read('.env'), isStored(p, 'real key\n')]).toEqual(['real key\n', false]);
  });

  test.each([[[]], [[0]], [[1]], [[0, 2]], [[0, 1, 2]]])(
    'a deletion counts though its directory is back and ignored (live views after steps %j)',
    async (views) => {
      const p = await start({ 'gen/f': 'committed\n', 'gen/deep/g': 'committed\n' });
      const steps = [
        () => p.git('rm', '-rq', 'gen'),
        () => p.write({ '.gitignore': 'gen/\n' }),
        () => p.write({ 'gen/other': 'ignored\n' }),
      ];
      const turn = await p.turn(async () => {
        for (const [index, step] of steps.entries()) {
          step();
          if (views.includes(index)) await p.folder.peek();
        }
      });
      expect(await p.changed(turn)).toEqual(['added .gitignore', 'deleted gen/deep/g', 'deleted gen/f']);
      await p.undo(turn);
      expect([p.read('gen/f'), p.read('gen/other')]).toEqual(['committed\n', 'ignored\n']);
    },
  );

  test.each(['*.log', 'thing/'])('a directory that holds files ignored by %s does not become a file', async (rule) => {
    const p = await start({ '.gitignore': `${rule}\n`, thing: 'file\n' });
    const turn = await p.turn(() => {
      p.delete('thing');
      p.write({ 'thing/code': 'code\n', 'thing/run.log': 'only copy\n' });
    });
    const before = p.disk();
    const refusal = { status: 'refused', reason: expect.stringContaining('thing/run.log'), forceable: false };
    expect(await p.back(turn.pre, { force: true })).toEqual(refusal);
    expect(await p.undo(turn, { force: true })).toEqual(refusal);
    expect(p.disk()).toEqual(before);
  });

  test('an ignored file is not replaced by a directory', async () => {
    const p = await start({ 'out/a': 'a\n' });
    const turn = await p.turn(() => p.delete('out'));
    await p.turn({ '.git/info/exclude': 'out\n' });
    p.git('rm', '-rq', '--cached', 'out');
    p.write({ out: 'only copy\n' });
    expect(await p.undo(turn)).toMatchObject({ status: 'refused', reason: expect.stringContaining('destroy out,') });
  });

  test('a file returns into a directory that is ignored now, and oops takes it away again', async () => {
    const p = await start({ a: 'a\n' });
    p.write({ 'dist/old': 'old\n', 'dist/rebuilt': 'old\n' });
    const turn = await p.turn(() => p.delete('dist'));
    p.write({ '.gitignore': 'dist\n', 'dist/rebuilt': 'only copy\n' });
    const before = p.disk();

    for (const restore of [() => p.undo(turn), () => p.back(turn.pre)]) {
      await restore();
      expect([p.read('dist/old'), p.read('dist/rebuilt')]).toEqual(['old\n', 'only copy\n']);
      await p.oops();
      expect(p.disk()).toEqual(before);
    }
  });

  test('tracked files are captured whatever the rules say', async () => {
    const p = await start({ '.gitignore': 'dist/\n*.log\n!keep.log\n' });
    p.write({ 'dist/a/tracked': '1', 'dist/a/not': '1', 'forced.log': '1', 'keep.log': '1', 'later.log': '1' });
    p.git('add', '-f', 'dist/a/tracked', 'forced.log');
    expect(p.filesIn(await p.folder.capture())).toEqual(['.gitignore', 'dist/a/tracked', 'forced.log', 'keep.log']);
    p.git('add', '-f', 'later.log');
    expect(p.filesIn(await p.folder.capture())).toContain('later.log');
  });

  test('rules apply from nested files, info/exclude and core.excludesFile, as each changes', async () => {
    const p = await start({ 'sub/.gitignore': 'a\n' });
    writeFileSync(`${p.dir}/excludes`, 'c\n');
    p.git('config', 'core.excludesFile', `${p.dir}/excludes`);
    p.write({ '.git/info/exclude': 'b\n', 'sub/deep/a': '', b: '', c: '', 'self/.gitignore': '*\n', 'self/d': '' });
    const exposed = async () => (await p.store.notCovered(await p.folder.capture())).map(({ path }) => path).join(' ');
    expect(await exposed()).toBe('');
    p.write({ 'sub/.gitignore': '' });
    expect(await exposed()).toBe('sub/deep/a');
    p.write({ '.git/info/exclude': '' });
    expect(await exposed()).toBe('b sub/deep/a');
    writeFileSync(`${p.dir}/excludes`, '');
    expect(await exposed()).toBe('b c sub/deep/a');
    p.write({ 'self/.gitignore': '.gitignore\n' });
    expect(await exposed()).toBe('b c self/d sub/deep/a');
    expect(p.filesIn(await p.folder.capture())).toEqual(['sub/.gitignore']);
  });

  test.runIf(process.platform !== 'win32')('a named pipe is neither read nor replaced', async () => {
    const p = await start({ pipe: 'was a file\n' });
    const turn = await p.turn(() => {
      p.delete('pipe');
      execFileSync('mkfifo', [p.path('pipe')]);
    });
    expect(await p.undo(turn)).toMatchObject({ changes: [] });
  });
});

describe('files over the size limit', () => {
  test('are not stored, are reported, and are left alone', async () => {
    const p = await start({ a: 'a\n', grows: 'small\n' });
    const turn = await p.turn(() => {
      p.write({ a: 'A\n', huge: '' });
      truncateSync(p.path('huge'), 60 << 20);
      truncateSync(p.path('grows'), 60 << 20);
    });
    expect(await p.changed(turn)).toEqual(['modified a']);
    expect(await p.store.notCovered(turn.post)).toEqual([
      { path: 'grows', reason: 'too-large' },
      { path: 'huge', reason: 'too-large' },
    ]);
    expect(await p.back(turn.pre)).toMatchObject({
      changes: [{ path: 'a' }],
      notes: expect.arrayContaining(['Files over the size limit are left alone: grows, huge.']),
    });
  });

  test('are not deleted once they shrink or the limit grows', async () => {
    const p = await start({ shrinks: 'x'.repeat(200), stays: 'x'.repeat(500) });
    p.maxFileBytes = 100;
    const turn = await p.turn({ shrinks: 'x' });
    p.maxFileBytes = 1000;
    expect(p.filesIn(await p.folder.capture())).toEqual(['shrinks', 'stays']);
    expect(await p.undo(turn)).toMatchObject({ changes: [] });
    expect(await p.back(turn.pre)).toMatchObject({ changes: [] });
  });
});

describe('nested repositories', () => {
  test('files of a submodule and of a nested repository are restored like any other', async () => {
    const p = await start({ '.gitignore': '*.log\n' });
    for (const name of ['../origin', 'nested', 'unborn']) {
      mkdirSync(p.path(name));
      p.git('-C', name, 'init', '-q');
      p.write({ [`${name}/f`]: 'old\n', [`${name}/tracked.log`]: 'old\n' });
      p.git('-C', name, 'add', '-A');
      if (name !== 'unborn') p.git('-C', name, 'commit', '-qm', 'work');
    }
    p.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', p.path('../origin'), 'module');
    const before = p.disk();
    const turn = await p.turn(() => {
      p.write({ 'module/f': 'new\n', 'module/tracked.log': 'new\n', 'unborn/f': 'new\n' });
      p.delete('nested/f');
    });
    await p.undo(turn);
    expect(p.disk()).toEqual(before);
    expect(p.git('-C', 'module', 'status', '--porcelain')).toBe('');
  });

  test('the .git of a nested repository is never removed', async () => {
    const p = await start({ thing: 'file\n' });
    const turn = await p.turn(() => {
      p.delete('thing');
      p.write({ 'thing/f': 'f\n' });
      p.git('-C', 'thing', 'init', '-q');
    });
    expect(await p.undo(turn)).toMatchObject({ status: 'refused', reason: expect.stringContaining('thing/.git/') });
  });
});
