import { expect, test } from 'vitest';
import { codex } from './codex';

test.each([
  ['linux', '\x1b[200~?\ta \x1b[201~'],
  ['darwin', '\x1b[200~?\ta \x1b[201~'],
  ['win32', '\x1b[200~ ?␉a\n\nEach ␉ above stands for a tab. \x1b[201~\x1b[C'],
])('on %s, a prompt is changed only as far as Codex needs', (platform, keys) => {
  expect(codex.promptKeys('?\ta', platform) + codex.afterPaste(platform)).toBe(keys);
});
