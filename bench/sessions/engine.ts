import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { Turnwise } from '../../e2e/support/turnwise';
import { drive } from '../../e2e/support/drive';

/** The built engine with one project, and what the system and the probe say of its process. */
export async function startEngine(prepare: (turnwise: Turnwise, repository: string) => unknown = () => {}) {
  const turnwise = new Turnwise();
  const files = Object.fromEntries(
    Array.from({ length: 200 }, (_, n) => [`src/${n % 20}/${n}.ts`, `export {}; // ${n}\n`]),
  );
  const repository = turnwise.repository(files);
  await prepare(turnwise, repository);
  turnwise.env.NODE_OPTIONS = `--import=${path.join(import.meta.dirname, 'probe.js')}`;
  const { url, process: child } = await turnwise.serve();
  delete turnwise.env.NODE_OPTIONS;
  const { api } = await turnwise.connect();
  const { id: projectId } = await api.projects.add({ folder: repository });
  const read = (pid: number | undefined, file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');

  const children = () =>
    execFileSync('ps', ['-A', '-o', 'ppid=,pid=,comm='], { encoding: 'utf8' })
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .flatMap(([parent, pid, name]) => (Number(parent) === child.pid ? { pid: Number(pid), name } : []));
  const own = () => [child.pid, ...children().flatMap(({ pid, name }) => (name === 'git' ? pid : []))];
  const sum = (measure: (pid: number | undefined) => number) =>
    own().reduce<number>((all, pid) => {
      try {
        return all + measure(pid);
      } catch (error) {
        // A git process may end after it was listed.
        if (pid === child.pid) throw error;
        return all;
      }
    }, 0);

  return {
    turnwise,
    api,
    url,
    children,
    async open(agent: string, name?: string) {
      const { id, cwd } = await api.sessions.create({ projectId, agent, name });
      return drive(api, id, cwd);
    },
    ask(question: 'watchLoop' | 'loopDelay' | 'heap'): Promise<number> {
      const socket = connect(path.join(turnwise.data.root, 'probe'));
      socket.write(question);
      return json(socket).then(Number);
    },
    /** Of the engine and its git processes. */
    megabytes: () => sum((pid) => Number(/VmRSS:\s*(\d+)/.exec(read(pid, 'status'))?.[1] ?? 0) / 1024),
    /** Of all their threads. */
    cpuMs: () =>
      sum((pid) =>
        readdirSync(`/proc/${pid}/task`).reduce(
          (all, task) => all + parseInt(read(pid, `task/${task}/schedstat`)) / 1e6,
          0,
        ),
      ),
    descriptors: () => readdirSync(`/proc/${child.pid}/fd`).length,
    watches: () =>
      readdirSync(`/proc/${child.pid}/fdinfo`).flatMap(
        (fd) => read(child.pid, `fdinfo/${fd}`).match(/^inotify/gm) ?? [],
      ).length,
  };
}

export type Engine = Awaited<ReturnType<typeof startEngine>>;
