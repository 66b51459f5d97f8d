import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { dataFolder } from '../../electron/base/data-folder';
import { Checkout } from '../../electron/features/memory/checkout';
import { Memory } from '../../electron/features/memory/memory';

const scratch = mkdtempSync(path.join(os.tmpdir(), 'turnwise-memory-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** An empty repository with a memory of its own, which lasts as long as the process. */
export async function newProject() {
  const folder = mkdtempSync(path.join(scratch, 'project-'));
  execFileSync('git', ['init', '--quiet', 'project'], { cwd: folder });
  const { root, repository } = await Checkout.around(path.join(folder, 'project'));
  const checkout = () => new Checkout(root, repository);
  const data = dataFolder(path.join(folder, 'data'));
  const memory = new Memory(data, checkout());
  const write = (file: string, text = file) => {
    mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    writeFileSync(path.join(root, file), text);
  };
  const chart = (question: string, files: string[], details = '') => {
    for (const file of files) write(file);
    return memory.chart(checkout(), { question, files, details, by: 'benchmark', sessionId: null });
  };
  const ask = async (question: string) => (await memory.ask(checkout(), question)).hits;
  return { root, data, memory, write, chart, ask };
}
