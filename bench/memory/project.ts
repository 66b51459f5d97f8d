import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createDataFolder, dataFolder } from '../../electron/base/data-folder';
import { Checkout } from '../../electron/features/memory/checkout';
import { Memory } from '../../electron/features/memory/memory';
import type { ModelHost } from '../../electron/features/memory/model-host';
import { localModel } from '../../electron/features/memory/neighbours';

const scratch = mkdtempSync(path.join(os.tmpdir(), 'turnwise-memory-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** With `TURNWISE_MODEL` naming the model's folder, recall is by meaning too. */
const modelFolder = process.env.TURNWISE_MODEL;
export const WITH_MODEL = !!modelFolder;
const vectorsOf = localModel();
const host: ModelHost = {
  async nearest(memory, model, question) {
    await vectorsOf(memory, model).readAll();
    return vectorsOf(memory, model).nearest(question);
  },
  fetch() {},
};

/** An empty repository with a memory of its own, which lasts as long as the process. */
export async function newProject() {
  const folder = mkdtempSync(path.join(scratch, 'project-'));
  execFileSync('git', ['init', '--quiet', 'project'], { cwd: folder });
  const { root, repository } = await Checkout.around(path.join(folder, 'project'));
  const checkout = () => new Checkout(root, repository);
  const data = dataFolder(path.join(folder, 'data'));
  createDataFolder(data);
  if (modelFolder) writeFileSync(data.settings, JSON.stringify({ memory: { modelFolder: path.resolve(modelFolder) } }));
  const memory = new Memory(data, checkout(), host);
  const write = (file: string, text = file) => {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), text);
  };
  const chart = (question: string, files: string[], details = '') => {
    for (const file of files) write(file);
    return memory.chart(checkout(), { question, files, details, by: 'benchmark', sessionId: null });
  };
  const ask = async (question: string) => (await memory.ask(checkout(), question)).hits;
  const recall = (question: string) => memory.ask(checkout(), question);
  return { root, data, memory, write, chart, ask, recall };
}
