import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../../e2e/support/repository';
import { script } from '../../../e2e/support/script';
import { newWorld } from '../../../e2e/support/world';
import { remoteWorld } from './testing';

test("an agent writes a request from the template, the prompts and the diff, and the checks' results go below it @slow", async () => {
  const turnwise = newWorld();
  script(path.join(turnwise.bin, 'claude'), 'cat > "$HOME/prompt"; cat "$HOME/reply"');
  script(path.join(turnwise.bin, 'gh'), `printf '%s\\n' "$@" > "$HOME/gh-args"`);
  const files = {
    '.github/PULL_REQUEST_TEMPLATE.md': '\ufeff## Why\r\n',
    '.turnwise.json': JSON.stringify({ checks: [{ name: 'test', run: 'true' }] }),
  };
  const { open, read, pushed, repository } = await remoteWorld(files, turnwise);
  await turnwise.json(['trust'], repository);
  const session = await open();
  await session.turn({ b: 'the new line\n' }, 'Please add b');
  await turnwise.run(['check'], session.cwd);
  const reply = (result) =>
    writeFiles(turnwise.home, { reply: JSON.stringify({ type: 'result', subtype: 'success', result }) });

  reply('I cannot tell.');
  expect(await turnwise.run(['land', '--pr', '--write'], session.cwd)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no JSON'),
  });
  reply(`Here it is: ${JSON.stringify({ message: 'feat: add b', title: 'Add b', body: '## Why\nIt was missing.' })}`);
  await turnwise.json(['land', '--pr', '--write'], session.cwd);
  expect(read('prompt', turnwise.home)).toMatch(/## Why[^]*Please add b[^]*\+the new line/);
  expect(pushed(session.branch)).toEqual(['feat: add b']);
  expect(read('gh-args', turnwise.home)).toContain(
    '--title\nAdd b\n--body\n## Why\nIt was missing.\n\n### Local checks\n\n- test: passed\n',
  );
});
