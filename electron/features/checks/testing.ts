import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { inSh } from '../../../e2e/support/script';
import { startWorld } from '../../../e2e/support/world';

/** A world whose project has trusted `checks`. In a command, `$OUT` is a folder outside the repository. */
export async function startChecked(checks: Record<string, string>, files: Record<string, string> = {}) {
  const world = await startWorld({ 'a.txt': 'good\n', ...files });
  const { api, project, repository, turnwise } = world;
  const projectId = project.id;
  const outside = (name: string) => path.join(turnwise.root, name);
  const configure = (commands: Record<string, string>, timeoutSeconds?: number) => {
    const list = Object.entries(commands).map(([name, run]) => {
      return {
        name,
        run: inSh(run.replaceAll('$OUT', turnwise.root.replaceAll(path.sep, '/')), turnwise.root),
        timeoutSeconds,
      };
    });
    writeFileSync(path.join(repository, '.turnwise.json'), JSON.stringify({ checks: list }));
  };
  const trust = async () => {
    await api.checks.trust({ projectId, fingerprint: (await api.checks.config({ projectId })).fingerprint });
  };
  const read = (name: string) => (existsSync(outside(name)) ? readFileSync(outside(name), 'utf8') : '');
  configure(checks);
  await trust();
  return {
    ...world,
    configure,
    trust,
    outside,
    read,
    /** Waits for a check to write a line to this file. */
    written: async (name: string) => {
      await expect.poll(() => read(name)).toMatch(/\n$/);
      return read(name);
    },
    state: async ({ sessionId }: { sessionId: string }) => {
      for await (const state of await api.checks.watch({ sessionId })) return state;
      throw new Error('No state came.');
    },
  };
}
