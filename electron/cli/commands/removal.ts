import type { Command } from 'commander';
import { realpath } from 'node:fs/promises';
import { nameUnsent, UNSENT_KINDS } from '../../../shared/closing';
import { Refusal } from '../../base/refusal';
import { absolute } from '../common/arguments';
import { withEngine } from '../common/engine-client';
import { listEntry, print, say } from '../common/output';
import { table } from '../common/table';
import { withSession, type GlobalOptions } from '../common/target';
import { refuseToAgents } from '../common/users-only';

export function addRemovalCommands(program: Command, global: GlobalOptions): void {
  program
    .command('delete')
    .description(
      'delete a closed session with its worktree and snapshots; work that has not landed stays on its branch',
    )
    .option('--force', 'delete it even with files or unsent text that nothing else holds')
    .action(({ force = false }) =>
      withSession(global, async ({ api, session, sessionId }) => {
        refuseToAgents('delete a session');
        const result = await api.sessions.delete({ sessionId, force });
        print(global, result);
        if (result.status === 'needs-consent') {
          const heading = result.problem
            ? `Its work could not be looked for elsewhere: ${result.problem}`
            : `Only "${session.name}" has these:`;
          const names = [
            ...result.paths,
            ...result.unsent.map((one) => `${nameUnsent(one)} (${UNSENT_KINDS[one.kind]})`),
          ];
          const advice = session.expired
            ? 'To delete them, add --force.'
            : 'Resume it to get them, with `turnwise redo` for what was undone, or add --force.';
          const lines = [heading, ...names.map((name) => `  ${listEntry(name)}`), `The session was kept. ${advice}`];
          throw new Refusal(lines.join('\n'));
        }
        say(`Deleted "${session.name}".${result.keptBranch ? ` Its branch ${result.keptBranch} stays.` : ''}`);
      }),
    );

  program
    .command('projects')
    .description('list the projects')
    .option('--remove <dir>', 'take the one in this folder off the list; nothing is deleted')
    .action(({ remove }: { remove?: string }) =>
      withEngine(async (api) => {
        if (remove !== undefined) {
          const folder = await realpath(absolute(remove)).catch(() => absolute(remove));
          const project = (await api.projects.list()).find(({ root }) => root === folder);
          if (!project) throw new Refusal(`No project has ${folder} as its folder. \`turnwise projects\` lists them.`);
          await api.projects.remove({ projectId: project.id });
          say(`Removed ${project.label} from the list. Its files, branches and closed sessions stay.`);
        }
        const projects = await api.projects.list();
        if (projects.length === 0) say('There are no projects.');
        const rows = projects.map(({ label, root }) => [label, root]);
        print(global, projects, rows.length ? table(['NAME', 'FOLDER'], rows) : '');
      }),
    );
}
