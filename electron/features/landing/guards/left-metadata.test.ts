import path from 'node:path';
import { expect, test } from 'vitest';
import { createRepository } from '../../../../e2e/support/repository';
import { shareEngine } from '../../../../e2e/support/world';
import { xattr } from '../../../../e2e/support/xattr';
import { landingWorld } from '../testing';

shareEngine();

const named = ({ leftOut }) => leftOut.map(({ kind, name }) => `${kind} ${name}`);
const FILES = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n', 'dir/only': 'only\n' };
const tag = (folder, name) => xattr().setAttributeSync(path.join(folder, name), 'user.note', 'x');
const isLinux = process.platform === 'linux';

test.runIf(isLinux)('what git cannot hold is named for as long as the session has it', async () => {
  const { api, turnwise, open, sh } = await landingWorld(FILES);
  const session = await open();
  await session.turn(() => {
    tag(session.cwd, 'a.txt');
    sh('mkdir -p up/tmp; chmod 600 b.txt; chmod 700 dir', session.cwd);
  });
  const left = ['attributes a.txt', 'permissions b.txt', 'permissions dir/', 'empty-folder up/tmp/'];
  expect(named(await session.plan())).toEqual(left);
  expect((await turnwise.run(['land'], session.cwd)).stderr).toContain("main lacks some of this session's work");

  await session.run('chmod 644 b.txt; chmod 755 dir; echo kept > up/tmp/.keep; echo more >> a.txt');
  expect(named(await session.plan())).toEqual(['attributes a.txt']);
  await session.undo(2);
  await api.sessions.close({ sessionId: session.id, removeWorktree: true });
  expect(named(await session.plan())).toEqual(left);
});

test.runIf(isLinux)(
  'a new file or folder is named if it lands without its permissions, attributes or links',
  async () => {
    const { open, sh } = await landingWorld(FILES);
    const session = await open();
    await session.turn(() => {
      sh('for name in key plain tagged run; do echo $name > $name; done; chmod 600 key; chmod u+x run', session.cwd);
      sh('ln c.txt twin; ln -s key link; mkdir -m 700 private; mkdir marked; touch private/f marked/f', session.cwd);
      for (const name of ['tagged', 'marked', 'key']) tag(session.cwd, name);
    });
    const left = [
      'attributes key',
      'permissions key',
      'attributes marked/',
      'permissions private/',
      'attributes tagged',
      'hard-link twin',
    ];
    expect(named((await session.landed()).plan)).toEqual(left);
    expect(await session.land()).toMatchObject({ status: 'nothing', plan: { leftOut: { length: left.length } } });
  },
);

test.runIf(isLinux)('ordinary work, a umask and what no turn did are not named', async () => {
  const { open, sh } = await landingWorld({ ...FILES, '.gitignore': '*.log\n' });
  const session = await open();
  sh('mkdir cache; chmod 600 a.txt', session.cwd);
  tag(session.cwd, 'b.txt');
  await session.run('rm dir/only; echo more | tee -a a.txt b.txt; chmod +x c.txt; mkdir logs; echo 1 > logs/a.log');
  await session.run('umask 002; mkdir -p new/deep; echo 1 > new/deep/f; echo 2 > shared; mkdir scratch');
  expect(named(await session.plan())).toEqual(['empty-folder scratch/']);
  await session.run('rm new/deep/f; rmdir scratch');
  expect(named(await session.plan())).toEqual([]);

  const strict = await open();
  await strict.run('umask 077; mkdir new; for name in x y new/z; do echo $name > $name; done');
  expect(named(await strict.plan())).toEqual([]);
});

test.runIf(isLinux)(
  'such changes are named in an extra folder, and after the snapshots have expired @slow',
  async () => {
    const { api, project, repository, open } = await landingWorld(FILES);
    const extra = createRepository(`${repository}-extra`, FILES);
    const session = await open({ addDirs: [extra] });
    await session.run(`mkdir up gone '${extra}/e'; chmod 700 '${extra}/dir'`);
    await session.turn(() => tag(extra, 'a.txt'));
    await session.run('rmdir gone');
    const left = [...['a.txt', 'dir/', 'e/'].map((name) => `extra-folder ${extra}/${name}`), 'empty-folder up/'];
    expect(named(await session.plan()).sort()).toEqual(left.toSorted());
    await api.sessions.close({ sessionId: session.id });
    await api.snapshots.sweep({ early: project.id });
    expect(named(await session.plan()).sort()).toEqual(left.toSorted());
  },
);
