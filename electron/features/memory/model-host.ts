// Where a memory's long work is done: in the engine's worker, or in a command's own process.
import { spawn } from 'node:child_process';
import type { Neighbours } from '../../../shared/memory';
import type { DataFolder } from '../../base/data-folder';
import type { Checkout } from './checkout';
import { isFetchDue } from './model';

export interface ModelHost {
  /** `memory` and `model` are folders. */
  nearest(memory: string, model: string, question: string, checkout: Checkout): Promise<Neighbours>;
  /** Starts to fetch the model into a folder, if that is due. */
  fetch(model: string): void | Promise<void>;
  /** Starts to embed a memory's new questions. */
  prepare?(memory: string, model: string): void;
  /** Brings a memory's index up to date. */
  index?(memory: string): Promise<void>;
}

/** A command borrows the model of an engine that runs, and starts none. */
export function commandHost(data: DataFolder, say: (text: string) => void): ModelHost {
  let local: Promise<ReturnType<typeof import('./neighbours').localModel>> | undefined;
  /** For work that takes too long to wait for. */
  async function leaveRunning(...job: ['fetch' | 'embed', ...string[]]) {
    const { args, ...place } = (await import('./worker-process')).workerCommand(process.env);
    spawn(process.execPath, [...args, ...job], { ...place, detached: true, stdio: 'ignore', windowsHide: true })
      .on('error', (error) => say(`The memory's worker could not start: ${error.message}`))
      .unref();
  }
  return {
    async nearest(memory, model, question, { root }) {
      const client = await (await import('../../client/client')).connect(data);
      const asking = client && [
        client.api.memory.neighbours({ folder: root, question }),
        client.closed.then(() => null),
      ];
      const borrowed = asking && (await Promise.race(asking).catch(() => null));
      client?.close();
      if (borrowed) return borrowed;
      const vectors = (await (local ??= import('./neighbours').then(({ localModel }) => localModel())))(memory, model);
      const neighbours = await vectors.nearest(question);
      if (neighbours.unread > 0 && !vectors.isEmbedding()) {
        vectors.noteEmbedding();
        await leaveRunning('embed', memory, model);
      }
      return neighbours;
    },
    async fetch(model) {
      if (!isFetchDue(model, process.env)) return;
      say('Fetching the model for recall by meaning in the background. Until it is here, keywords answer.');
      await leaveRunning('fetch', model);
    },
  };
}
