import { expect, test } from 'vitest';
import { whyNotLoaded } from './sqlite';

test.each([
  ['win32', 'x64', 'ERR_DLOPEN_FAILED', 'Visual C++ runtime'],
  ['win32', 'arm64', 'MODULE_NOT_FOUND', 'with an x64 Node'],
  ['darwin', 'arm64', 'MODULE_NOT_FOUND', 'with an arm64 Node'],
  ['linux', 'x64', 'ERR_DLOPEN_FAILED', "the system's words"],
])('on %s and %s, %s is explained', (platform, arch, code, advice) => {
  expect(whyNotLoaded(Object.assign(new Error("the system's words"), { code }), platform, arch)).toContain(advice);
});
