import { expect, test } from 'vitest';
import { windowOptions } from './own-editor';

test.each([
  ['win32', 'code.CMD', { detached: false, windowsHide: true }],
  ['win32', 'zed.exe', { detached: true, windowsHide: false }],
  ['darwin', 'code', { detached: true, windowsHide: false }],
  ['linux', 'code.cmd', { detached: true, windowsHide: false }],
])('on %s, %s opens the editor and no other window', (platform, program, options) => {
  expect(windowOptions(program, platform)).toEqual(options);
});
