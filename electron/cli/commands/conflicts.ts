import type { Command } from 'commander';
import type { Api } from '../../../shared/contract';
import type { Overlap } from '../../../shared/overlaps';
import { absolute } from '../common/arguments';
import { withEngine } from '../common/engine-client';
import { colored, oneLine, print, say } from '../common/output';
import { withSession, type GlobalOptions } from '../common/target';

export function addConflictsCommand(program: Command, global: GlobalOptions): void {
  program
    .command('conflicts')
    .description('list the open sessions whose work would conflict, uncommitted work included')
    .option('--overlaps', 'also those that change the same files and would merge')
    .option('--repo <dir>', 'only in this repository')
    .action(({ overlaps = false, repo }: { overlaps?: boolean; repo?: string }) => {
      async function report(api: Api, found: Overlap[]) {
        const names = new Map(
          (await api.sessions.list({ onlyOpen: true })).map(({ id, name }) => [id, `"${oneLine(name)}" (${id})`]),
        );
        const shown = found.filter(({ files }) => overlaps || files.length > 0);
        const lines = shown.flatMap(({ sessions, files, merging }) => [
          sessions.map((id) => names.get(id)).join(' and '),
          ...files.map((file) => `  ${colored('red', 'conflict')}  ${oneLine(file, Infinity)}`),
          ...(overlaps ? merging : []).map((file) => `  merges    ${oneLine(file, Infinity)}`),
        ]);
        if (shown.length === 0) say(overlaps ? 'No two sessions change the same file.' : 'No sessions conflict.');
        print(global, overlaps ? shown : shown.map(({ sessions, files }) => ({ sessions, files })), lines.join('\n'));
      }

      if (global.session !== undefined) {
        return withSession(global, async ({ api, session: { id, projectId } }) => {
          const found = await api.overlaps.find({ projectId });
          return report(
            api,
            found.filter(({ sessions }) => sessions.includes(id)),
          );
        });
      }
      return withEngine(async (api) => {
        const project = repo === undefined ? undefined : await api.projects.add({ folder: absolute(repo) });
        return report(api, await api.overlaps.find({ projectId: project?.id }));
      });
    });
}
