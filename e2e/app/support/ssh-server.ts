import { execFileSync, spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { writeFiles } from '../../support/repository';

/** In a user namespace, sshd takes itself for root and then cannot give that up. */
export const canRunSshd = () =>
  process.platform === 'linux' && /^\s*0\s+0\s+4294967295/.test(readFileSync('/proc/self/uid_map', 'utf8'));

export async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** OpenSSH's server on loopback, with keys of its own. Its clients reach it as `host`, and read nobody's config. */
export class SshServer {
  readonly #started: ChildProcess[] = [];

  constructor(private readonly folder: string) {}

  /** A login gets `env` in place of the user's own variables and home folder. */
  async start(env: Record<string, string>): Promise<void> {
    const at = (name: string) => path.join(this.folder, name);
    const port = await freePort();
    mkdirSync(this.folder);
    for (const key of ['host', 'user']) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
    const variables = Object.entries(env).map(([name, value]) => `"${name}=${value}"`);
    writeFiles(this.folder, {
      known_hosts: `[127.0.0.1]:${port} ${readFileSync(at('host.pub'), 'utf8')}`,
      sshd_config: `
        ListenAddress 127.0.0.1:${port}
        HostKey ${at('host')}
        AuthorizedKeysFile ${at('user.pub')}
        AuthenticationMethods publickey
        PermitUserRC no
        PidFile none
        StrictModes no
        SetEnv ${variables.join(' ')}\n`,
      ssh_config: `
        HostName 127.0.0.1
        Port ${port}
        User ${os.userInfo().username}
        IdentityFile ${at('user')}
        IdentitiesOnly yes
        UserKnownHostsFile ${at('known_hosts')}
        BatchMode yes\n`,
    });
    const { stderr } = this.#spawn('/usr/sbin/sshd', ['-D', '-e', '-f', at('sshd_config')]);
    const said: string[] = [];
    await new Promise<void>((resolve, reject) => {
      createInterface(stderr)
        .on('line', (line) => (line.startsWith('Server listening') ? resolve() : said.push(line)))
        .on('close', () => reject(new Error(`sshd did not start: ${said.join('\n')}`)));
    });
  }

  ssh(args: string[]): ChildProcessWithoutNullStreams {
    return this.#spawn('ssh', ['-F', path.join(this.folder, 'ssh_config'), ...args]);
  }

  stop(): void {
    for (const child of this.#started) child.kill();
  }

  #spawn(command: string, args: string[]) {
    const child = spawn(command, args, { env: { PATH: process.env.PATH, TERM: 'xterm-256color' } });
    this.#started.push(child);
    return child;
  }
}
