import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startChecked } from '../features/checks/testing';

test.for([
  ['all at once', 'rm -rf "$PWD"'],
  ['from its .git on', 'rm .git'],
])('a worktree that is deleted under a check, %s, is one plain line in the log @posix', async ([, command]) => {
  const { api, turnwise, open } = await startChecked({ deletes: command });
  const session = await open();
  await session.turn({ b: 'b' });
  await api.sessions.wait(session);
  rmSync(session.cwd, { recursive: true, force: true });
  await expect.poll(session.now).toMatchObject({ folderGone: true });

  const [, , ...afterStart] = readFileSync(turnwise.data.log, 'utf8').trimEnd().split('\n');
  expect(afterStart).toEqual([expect.stringMatching(/\] a session's folder was moved or deleted$/)]);
});
