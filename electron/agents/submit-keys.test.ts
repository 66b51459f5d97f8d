import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../e2e/support/repository';
import { adapters } from './adapters';

const chat = (bindings) => JSON.stringify({ bindings: [{ context: 'Chat', bindings }] });

test.each([
  ['claude', { '.claude/keybindings.json': '{ broken' }, [], ['enter', 'ctrl+x enter']],
  ['claude', { '.claude/keybindings.json': chat({ Return: null, 'ctrl+x enter': null }) }, [], []],
  [
    'claude',
    { '.claude/keybindings.json': chat({ enter: 'chat:newline', 'opt+enter': 'chat:submit' }) },
    [],
    ['alt+enter', 'ctrl+x enter'],
  ],
  ['codex', { '.codex/config.toml': '[broken' }, [], ['enter', 'tab']],
  ['codex', { '.codex/config.toml': '[tui.keymap.global]\nsubmit = ["ctrl-j", "f2"]' }, [], ['ctrl+j', 'f2', 'tab']],
  [
    'codex',
    { '.codex/config.toml': '[tui.keymap.composer]\nsubmit = "ctrl-j"\nqueue = []' },
    ['-c', 'tui.keymap.composer.submit=alt-enter'],
    ['alt+enter'],
  ],
  ['opencode', { '.config/opencode/tui.json': '{ "keybinds": { "input_submit": 7 } }' }, [], ['enter']],
  [
    'opencode',
    {
      '.config/opencode/tui.jsonc': '// Mine\n{ "keybinds": { "leader": "ctrl+o", "input_submit": "f2" } }',
      'project/.opencode/tui.json': '{ "keybinds": { "input_submit": "none", "prompt_submit": "<leader>return,f3" } }',
    },
    [],
    ['ctrl+o enter', 'f3'],
  ],
])('%s reads its submit keys from %j and %j', async (agent, files, args, keys) => {
  const home = mkdtempSync(path.join(os.tmpdir(), 'turnwise-keys-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  writeFiles(home, { ...files, 'project/.git': '' });
  const request = { cwd: path.join(home, 'project'), env: { HOME: home, USERPROFILE: home }, scratch: home };
  const launch = await adapters.find(({ id }) => id === agent).launch({ ...request, help: '', args, addDirs: [] });
  expect(launch.submitKeys()).toEqual(keys);
});
