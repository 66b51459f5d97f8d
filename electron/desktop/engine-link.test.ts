// @module-tag posix
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { drive } from '../../e2e/support/drive';
import { writeElectron } from '../../e2e/support/electron/executable';
import { newWorld } from '../../e2e/support/world';
import { readEndpoint } from '../client/endpoint-file';
import { EngineLink } from './engine-link';

function openApp(turnwise) {
  const executable = writeElectron(path.join(turnwise.root, 'app/electron'));
  const events = { onAttached: vi.fn(), onWorkspace: vi.fn(), onStopped: vi.fn(), confirmReplace: vi.fn() };
  const link = new EngineLink({
    data: turnwise.data,
    runtime: { executable, cli: path.join(import.meta.dirname, '../../dist/node/cli.js') },
    env: turnwise.env,
    ...events,
  });
  onTestFinished(() => link.leave({ stop: false }));
  return { link, ...events };
}

test('the app starts an engine that outlives it, attaches to that next time, and follows its successors', async () => {
  const turnwise = newWorld();
  const first = openApp(turnwise);
  const [{ api, endpoint }] = await Promise.all([first.link.attach(), first.link.attach()]);
  expect(first.onAttached).toHaveBeenCalledOnce();
  const project = await api.projects.add({ folder: turnwise.repository() });
  const { id, cwd } = await api.sessions.create({ projectId: project.id, agent: 'shell' });
  await drive(api, id, cwd).keys('kept=$((6 * 7))\r');
  await first.link.leave({ stop: false });

  const { link, onAttached, onStopped } = openApp(turnwise);
  const again = await link.attach();
  expect([again.endpoint, link.ownsEngine]).toEqual([endpoint, true]);
  const shell = drive(again.api, id, cwd);
  await shell.keys('echo "still $kept, as node: ${ELECTRON_RUN_AS_NODE-no}, in ${STAND_IN_EXECUTABLE##*/}"\r');
  await expect.poll(shell.screen).toContain('still 42, as node: no, in electron');
  await shell.turn({ 'a.txt': 'a\n' });
  const needs = () => link.workspace?.sessions.map(({ need }) => need?.text);
  await expect.poll(needs).toEqual(['finished turn 1']);

  process.kill(endpoint.pid, 'SIGKILL');
  await expect.poll(() => onAttached.mock.calls.length).toBe(2);
  await expect.poll(needs).toEqual(['finished turn 1']);
  expect(onStopped).not.toHaveBeenCalled();

  await turnwise.run(['stop']);
  await expect.poll(() => onStopped.mock.calls).toMatchObject([[{ forApp: true }]]);
  const { url } = await turnwise.serve(['serve', '--port', '0']);
  await expect.poll(() => onAttached.mock.calls[2]?.[0].port).toBe(Number(new URL(url).port));
  expect(link.ownsEngine).toBe(false);
  await link.leave({ stop: true });
  expect(await readEndpoint(turnwise.data.endpoint)).toBeNull();
  await expect(link.attach()).rejects.toThrow('quitting');
}, 120_000);
