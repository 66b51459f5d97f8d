import { messageOf, Refusal } from '../../base/refusal';
import { Serial } from '../../base/serial';
import { GitPipe, terminated, type Git } from '../../git';

function refName(...parts: string[]): string {
  const name = parts.join('/');
  if (!/^[\w-]+(\/[\w-]+)*$/.test(name)) throw new Error(`Not a name for a snapshot: ${JSON.stringify(name)}`);
  return `refs/turns/${name}`;
}

/** The names under which sessions keep their snapshots. */
export class Refs {
  private readonly pipe: GitPipe;
  /** A rejected update ends the process, which must not take another's with it. */
  private readonly queue = new Serial();

  constructor(private readonly git: Git) {
    this.pipe = new GitPipe(git, ['update-ref', '--stdin']);
  }

  async set(session: string, name: string, snapshot: string): Promise<void> {
    await this.transact(`update ${refName(session, name)} ${snapshot}\n`);
  }

  async drop(session: string): Promise<void> {
    const names = await this.git.lines(['for-each-ref', '--format=%(refname)', `${refName(session)}/`]);
    await this.transact(names.map((name) => `delete ${name}\n`).join(''));
  }

  snapshots(): Promise<string[]> {
    return this.git.lines(['for-each-ref', '--format=%(objectname)']);
  }

  release(): Promise<void> {
    return this.queue.run(() => this.pipe.stop());
  }

  private async transact(commands: string): Promise<void> {
    try {
      await this.queue.run(() => this.pipe.ask(`start\n${commands}commit\n`, terminated(2, '\n')));
    } catch (error) {
      throw new Refusal(`Could not update the snapshot store: ${messageOf(error)}`, { cause: error });
    }
  }
}
