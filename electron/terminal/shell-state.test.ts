import { expect, test } from 'vitest';
import { isAtPrompt } from './shell-state';

test.for([
  ['the shell itself', 'zsh', [true, false, true]],
  ['another shell', '/bin/bash', [true, false, false]],
  ['any other program', 'vim', [false, false, false]],
  ["the terminal's name, as Windows gives it", 'xterm-256color', [false, false, false]],
] as const)('with %s in front, as no job, as a job, and where that is unknown', ([, name, expected]) => {
  expect([false, true, null].map((isJob) => isAtPrompt('/bin/zsh', name, isJob))).toEqual(expected);
});
