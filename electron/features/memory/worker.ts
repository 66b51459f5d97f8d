// The process that does the memory's long work: indexing, running the model and fetching it. It ends with its input.
import { createInterface } from 'node:readline';
import { messageOf } from '../../base/refusal';
import { ChartStore } from './chart-store';
import { localModel } from './neighbours';

const vectorsOf = localModel();

const jobs = {
  async index(memory: string) {
    const chartStore = new ChartStore(memory);
    await chartStore.read(() => {}, true).finally(() => chartStore.close());
  },
  embed: (memory: string, model: string) => vectorsOf(memory, model).readAll(),
  nearest: (memory: string, model: string, question: string) => vectorsOf(memory, model).nearest(question),
  fetch: async (model: string) => (await import('./model/download')).fetchModel(model, process.env),
};

export type WorkerJobs = typeof jobs;
export interface WorkerReply {
  id: number;
  value?: unknown;
  problem?: string;
}

const run = (job: keyof WorkerJobs, args: string[]) => (jobs[job] as (...args: string[]) => Promise<unknown>)(...args);
const reply = (message: WorkerReply) => console.log(JSON.stringify(message));

// A command leaves one job to go on after it has ended.
if (process.argv[2])
  run(process.argv[2] as keyof WorkerJobs, process.argv.slice(3)).catch(() => (process.exitCode = 1));
else {
  createInterface(process.stdin)
    .on('line', (line) => {
      const { id, job, args } = JSON.parse(line) as { id: number; job: keyof WorkerJobs; args: string[] };
      run(job, args).then(
        (value) => reply({ id, value }),
        (error: unknown) => reply({ id, problem: messageOf(error) }),
      );
    })
    .on('close', () => process.exit());
}
