import { expect } from '@playwright/test';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { script } from '../support/script';
import { CLI } from '../support/turnwise';
import { test } from './support/app';
import { IN_ELECTRON } from './support/host';
import { canRunSshd, freePort, SshServer } from './support/ssh-server';

const MANUAL = readFileSync(path.join(import.meta.dirname, '../../docs/remote.md'), 'utf8');
const [SERVE, TUNNEL] = Array.from(MANUAL.matchAll(/```sh\s+(.*)/g), ([, command]) => command);
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/\S*token=[0-9a-f]{64}/;

test.skip(IN_ELECTRON || !canRunSshd(), 'It needs a browser, and root on Linux for sshd.');

test("the manual's commands give a remote engine that outlives the login and the tunnel", async ({ app }) => {
  const { turnwise } = app;
  const repository = turnwise.repository();
  script(path.join(turnwise.bin, 'turnwise'), `exec node '${CLI}' "$@"`);
  const server = new SshServer(path.join(turnwise.root, 'ssh'));
  const end = (client) => (client.kill(), once(client, 'exit'));
  try {
    await server.start({ ...turnwise.env, TMUX_TMPDIR: turnwise.root });
    const login = server.ssh(['-tt', 'host', `cd; stty cols 200 rows 50; ${SERVE}`]);
    let shown = '';
    login.stdout.on('data', (chunk) => (shown += chunk));
    await expect.poll(() => shown, { timeout: 60_000 }).toMatch(ADDRESS);
    await end(login);

    // Both ends are one machine here, so the near one needs a port of its own.
    const near = await freePort();
    const args = TUNNEL.replace(/:\d+:/, `:${near}:`).replace('you@', '').split(' ').slice(1);
    const url = ADDRESS.exec(shown)[0].replace(/:\d+/, `:${near}`);
    let tunnel = server.ssh(args);
    await expect(() => fetch(url)).toPass();
    await app.open(url);
    await app.host.openRepository(repository);
    const session = await app.newShell();
    await app.enter('kept=$((6 * 7)); echo "set $kept"');
    await expect(app.terminal).toContainText('set 42');
    await app.turn(session, 'From afar', { 'a.txt': 'a\n' });
    await expect(app.chip(1)).toBeVisible();

    const lost = app.page.getByText('The engine is not answering');
    await end(tunnel);
    await expect(lost).toBeVisible();
    tunnel = server.ssh(args);
    await expect(lost).toBeHidden();
    await app.expectTerminalFocused();
    await app.enter('echo "still $kept"');
    await expect(app.terminal).toContainText('still 42');

    // A second tunnel finds its port taken, and must not stay as if it worked.
    expect((await once(server.ssh(args), 'exit'))[0]).toBe(255);
    await app.page.goto('about:blank');
  } finally {
    server.stop();
  }
  // The browser logs each attempt that fails.
  app.faults = app.faults.filter((fault) => !/net::ERR_|WebSocket connection to/.test(fault));
});
