import type { Command } from 'commander';
import { costText, freshTokens, hasTokens, markPartial, sumUsage, usageGaps, type Usage } from '../../../shared/usage';
import { withEngine } from '../common/engine-client';
import { print, say } from '../common/output';
import { table } from '../common/table';
import { withSession, type GlobalOptions } from '../common/target';

const figure = (usage: Usage, n: number) =>
  hasTokens(usage) ? markPartial(n.toLocaleString('en'), usage.withoutTokens) : '-';

/** Tokens, and the cost if there is one. */
export const usageCell = (usage: Usage) =>
  [figure(usage, freshTokens(usage)), costText(usage)].filter(Boolean).join(' ');

const HEADER = ['TURNS', 'IN', 'OUT', 'CACHED', 'COST'];

const cellsOf = (usage: Usage) => [
  String(usage.turns),
  ...[usage.input, usage.output, usage.cached].map((n) => figure(usage, n)),
  costText(usage) ?? '-',
];

export function addUsageCommand(program: Command, global: GlobalOptions): void {
  program
    .command('usage')
    .description('count the tokens of each project and session, and the cost where an agent reports it')
    .action(async () => {
      if (global.session !== undefined) {
        const { usage } = await withSession(global, async ({ session }) => session);
        usageGaps(usage).forEach((gap) => say(gap));
        return print(global, usage, table(HEADER, [cellsOf(usage)]));
      }
      const [known, all] = await withEngine((api) => Promise.all([api.projects.list(), api.sessions.list()]));
      const projects = known.map(({ id, name, label, root }) => {
        const own = all.filter(({ projectId }) => projectId === id);
        const sessions = own.map(({ id, name, agent, state, usage }) => ({ id, name, agent, state, usage }));
        return { id, name, label, root, usage: sumUsage(own.map(({ usage }) => usage)), sessions };
      });
      const rows = projects.flatMap(({ label, usage, sessions }) => [
        ...sessions.map((session) => [label, session.name, ...cellsOf(session.usage)]),
        [label, '(all)', ...cellsOf(usage)],
      ]);
      if (rows.length === 0) say('There are no projects yet.');
      print(global, projects, rows.length ? table(['PROJECT', 'SESSION', ...HEADER], rows) : '');
      for (const { label, usage } of projects) for (const gap of usageGaps(usage)) say(`${label}: ${gap}`);
    });
}
