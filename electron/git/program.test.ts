import { expect, test } from 'vitest';
import { gitCommand } from './program';

test.each(['darwin', 'linux'])('on %s, git is run as it is', (platform) => {
  expect(gitCommand('/usr/bin', platform)).toEqual({ program: 'git', options: [] });
});

test('on Windows, git never comes from the current folder, and takes long paths', () => {
  const PATH = String.raw`.;;tools;C:\Windows;"C:\Program Files\Git\cmd"`;
  expect(gitCommand(PATH, 'win32', (file) => !file.includes('Windows'))).toEqual({
    program: String.raw`C:\Program Files\Git\cmd\git.exe`,
    options: ['-c', 'core.longpaths=true'],
  });
});
