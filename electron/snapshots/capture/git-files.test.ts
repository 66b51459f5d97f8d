import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { NEXT_GIT } from '../../../e2e/support/next-git';
import { start } from '../testing/start';

const BRANCH_FILE = NEXT_GIT ? 'reftable/tables.list' : 'refs/heads/main';

describe.runIf(process.platform !== 'win32').each(['', 'sub/'])('a named pipe in "%s.git"', (dir) => {
  test.each(['HEAD', 'config', 'index', 'packed-refs', BRANCH_FILE, 'info/exclude'])(
    'as %s holds up no capture',
    async (name) => {
      const p = await start({ '.gitignore': '*.log\n' });
      if (dir) p.git('init', '-qb', 'main', dir);
      p.write({ [`${dir}.git/info/exclude`]: '.env\n', [`${dir}.env`]: 'key\n', [`${dir}kept.log`]: '' });
      p.git('-C', `./${dir}`, 'add', '-f', 'kept.log');
      p.git('-C', `./${dir}`, 'commit', '-qm', 'log');
      const file = `${dir}.git/${name}`;
      const turn = await p.turn(() => {
        if (existsSync(p.path(file))) p.move(file, '../aside');
        execFileSync('mkfifo', [p.path(file)]);
        p.write({ [`${dir}new`]: 'new\n', '.gitignore': '*.log\n*.tmp\n' });
      });
      expect(await p.changed(turn)).toEqual(['modified .gitignore', `added ${dir}new`]);
      expect(p.filesIn(turn.post)).not.toContain(`${dir}.env`);
      expect(p.folder.pipeInGit()).toBe(p.path(file));

      p.delete(file);
      if (existsSync(p.path('../aside'))) p.move('../aside', file);
      expect(p.filesIn(await p.folder.capture())).toEqual(['.gitignore', `${dir}kept.log`, `${dir}new`]);
    },
  );
});

test.runIf(process.platform !== 'win32')('a named pipe as core.excludesFile fails a capture at once', async () => {
  const p = await start({ a: 'a\n' });
  execFileSync('mkfifo', [p.path('../excludes')]);
  p.git('config', 'core.excludesFile', p.path('../excludes'));
  await expect(p.folder.capture()).rejects.toThrow('excludes is a named pipe');
});
