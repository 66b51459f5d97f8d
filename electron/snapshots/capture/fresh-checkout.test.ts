// @module-tag posix
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { firstUnlessFull } from '../../../e2e/support/depth';
import { git, writeFiles } from '../../../e2e/support/repository';
import { newWorld, startWorld } from '../../../e2e/support/world';

const MANY = Object.fromEntries(Array.from({ length: 2500 }, (_, n) => [`src/d${n % 50}/file-${n}.txt`, `${n}\n`]));
const HOOK = `#!/bin/sh
echo changed > src/d1/file-1.txt; rm src/d2/file-2.txt; chmod 600 src/d3/file-3.txt
rm -r src/d4; mkdir -p src/d4/new; echo new > src/d4/new/file; echo KEY > src/d5/.env; echo .env > src/d5/.gitignore
`;

test.for(
  firstUnlessFull([
    ['a plain', 'status'],
    ['a split', 'config core.splitIndex true'],
    ['a sparse', 'sparse-checkout set src/d0 src/d1 src/d2 src/d3 src/d4 src/d5'],
  ]),
)(
  "a large worktree's first snapshot is what a scan of the disk gives, with %s index and a hook that writes @slow",
  async ([, setting]) => {
    const { turnwise, repository, project, open } = await startWorld(
      { ...MANY, '.gitattributes': '*.bat text eol=crlf\n', 'src/run.bat': 'a\n' },
      newWorld(),
    );
    chmodSync(path.join(repository, 'src/d0/file-0.txt'), 0o755);
    symlinkSync('d0', path.join(repository, 'src/link'));
    git(repository, 'add', '--all');
    git(
      repository,
      'update-index',
      '--add',
      '--cacheinfo',
      `160000,${git(repository, 'rev-parse', 'HEAD').replace(/./g, '1')},src/module`,
    );
    git(repository, 'commit', '--message=Modes');
    git(repository, ...setting.split(' '));
    await open();
    writeFiles(repository, { '.git/hooks/post-checkout': HOOK });
    chmodSync(path.join(repository, '.git/hooks/post-checkout'), 0o755);

    const session = await open();
    const store = (...args) => git(turnwise.data.store(project.id), ...args);
    await turnwise.run(['stop']);
    rmSync(path.join(turnwise.data.store(project.id), 'listings'), { recursive: true });
    await turnwise.json(['resume'], session.cwd);
    await turnwise.json(['turn', 'start'], session.cwd);
    const { pre } = await turnwise.json(['turn', 'end'], session.cwd);
    expect(store('diff-tree', '-r', session.first, pre)).toBe('');
    expect(store('ls-tree', '-r', '--name-only', session.first)).toContain('src/d4/new/file');
  },
);

// The pause lets the times of what was written grow old enough to be trusted.
const WRITES = 'echo stamped >> src/d1/file-1.txt; echo new > src/d2/new.txt; sleep 0.3';

test.for([
  ['a hook', `printf '#!/bin/sh\\n[ $1 = 0 ] || { ${WRITES}; }\\n' > $HOOK; chmod +x $HOOK`],
  ['a filter', `git config filter.x.smudge '${WRITES}; cat'; echo 'z filter=x' > .git/info/attributes`],
  ['a replaced blob', 'git replace HEAD:src/d1/file-1.txt HEAD:src/d2/file-2.txt'],
])('what %s writes during a large checkout is in its first snapshot @slow', async ([, setUp]) => {
  const { turnwise, repository, project, open } = await startWorld({ ...MANY, z: 'z\n' }, newWorld());
  await open();
  const env = { ...turnwise.env, HOOK: '.git/hooks/post-index-change' };
  execFileSync('sh', ['-ec', `mkdir -p .git/hooks .git/info; ${setUp}`], { cwd: repository, env });

  const { cwd, first } = await open();
  const stored = (...args) => git(turnwise.data.store(project.id), ...args, first);
  const onDisk = git(cwd, 'hash-object', '--no-filters', 'src/d1/file-1.txt');
  expect(onDisk).not.toBe(git(repository, 'rev-parse', 'HEAD:src/d1/file-1.txt'));
  expect(stored('ls-tree', '-r')).toMatch(new RegExp(`${onDisk}\\t\\S*src/d1/file-1.txt`));
  expect(stored('ls-tree', '-r').includes('src/d2/new.txt')).toBe(existsSync(path.join(cwd, 'src/d2/new.txt')));
});
