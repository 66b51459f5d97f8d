import { expect, test } from 'vitest';
import { rootOf } from './tree';

test.each([
  ['linux', [7, 7, 7, null]],
  ['darwin', [7, 7, 7, null]],
  ['win32', [7, null, null, null]],
])('on %s, the id of a child that runs, has exited, was killed or never started gives %j', (platform, roots) => {
  const running = { pid: 7, exitCode: null, signalCode: null };
  const states = [{}, { exitCode: 0 }, { signalCode: 'SIGTERM' }, { pid: undefined }];
  expect(states.map((state) => rootOf({ ...running, ...state }, platform))).toEqual(roots);
});
