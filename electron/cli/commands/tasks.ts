import type { Command } from 'commander';
import type { Api } from '../../../shared/contract';
import { workingSinceOf, type Attempt, type Comparison } from '../../../shared/tasks';
import { count } from '../../../shared/words';
import { Refusal } from '../../base/refusal';
import { absolute, repeated } from '../common/arguments';
import { adviseOnBase } from '../common/base-advice';
import { withEngine } from '../common/engine-client';
import { print, say } from '../common/output';
import { table } from '../common/table';
import { withSession, type GlobalOptions, type Target } from '../common/target';
import { usageCell } from './usage';

interface StartOptions {
  agent: string[];
  model?: string[];
  prompt: string;
  repo?: string;
  name?: string;
  base?: string;
  withChanges?: boolean;
  verify?: boolean;
  wait?: boolean;
}

const WAIT = 'first wait until every agent is done, blocked or gone';

function rowOf(attempt: Attempt) {
  const { label, session, files, added, removed, checks, lastTurn, usage } = attempt;
  const workingSince = workingSinceOf(attempt);
  if (!session) return [label, '-', 'not started'];
  const cutShort = lastTurn?.outcome === 'failed' || lastTurn?.outcome === 'interrupted';
  return [
    label,
    session.id,
    session.state + (cutShort ? `, turn ${lastTurn.outcome}` : ''),
    checks.map(({ name, outcome, stale }) => `${name} ${stale ? 'stale' : outcome}`).join(', ') || '-',
    String(files.length),
    `+${added} -${removed}`,
    `${Math.round((usage.workedMs + (workingSince ? Date.now() - workingSince : 0)) / 1000)}s`,
    usageCell(usage),
  ];
}

function choicesOf(models: string[], agents: string[]) {
  const choices = models.map((given) => {
    const [, agent = new Set(agents).size === 1 ? agents[0]! : '', model] = /^(?:([^=]+)=)?(.*)$/s.exec(given)!;
    if (agents.includes(agent)) return [agent, { model }] as const;
    throw new Refusal(`--model ${given} names none of the task's agents. Write it as ${agents[0]}=NAME.`);
  });
  return Object.fromEntries(choices);
}

async function compare(api: Api, global: GlobalOptions, taskId: string, wait = false): Promise<Comparison> {
  if (wait) {
    await api.tasks.started({ taskId });
    const own = (await api.sessions.list()).filter((session) => session.taskId === taskId);
    await Promise.all(own.map(({ id }) => api.sessions.wait({ sessionId: id })));
  }
  const task = await api.tasks.compare({ taskId });
  say(`Task ${task.id}: ${task.name}`);
  for (const { label, error, session, lastTurn, laterTurns } of task.attempts) {
    if (laterTurns > 0) say(`${label}: turn ${lastTurn?.n} only, without its ${count(laterTurns, 'later turn')}.`);
    const setup = session?.setup?.status === 'failed' || session?.setup?.status === 'skipped' ? session.setup : null;
    if (error ?? setup) say(`${label}: ${error ?? setup?.text}`);
  }
  const header = ['AGENT', 'SESSION', 'STATE', 'CHECKS', 'FILES', 'LINES', 'TIME', 'TOKENS'];
  print(global, task, table(header, task.attempts.map(rowOf)));
  return task;
}

export function addTaskCommands(program: Command, global: GlobalOptions): void {
  const task = program.command('task').description('give one prompt to several agents, compare them, and keep one');

  task
    .command('start')
    .description('start each agent in a worktree of its own, all from one commit')
    .requiredOption('--agent <id>', 'repeat it, or separate ids with commas; one agent may come twice', repeated)
    .requiredOption('--prompt <text>', 'what each of them is asked')
    .option('--repo <dir>', 'the repository, or the folder of it to start in (default: the current one)')
    .option('--name <name>', "the task's name (default: from the prompt)")
    .option('--base <ref>', 'what the branches start from (default: HEAD)')
    .option('--with-changes', "copy the checkout's uncommitted changes into each worktree")
    .option('--model <agent=name>', "one agent's model; may be repeated (default: its own)", repeated)
    .option('--verify', "ask each agent to run the project's checks before it finishes")
    .option('--wait', WAIT)
    .action(({ agent, model = [], repo = '.', wait, ...options }: StartOptions) =>
      withEngine(async (api) => {
        const folder = absolute(repo);
        const { id: projectId } = await api.projects.add({ folder });
        const agents = agent.flatMap((list) => list.split(',')).flatMap((id) => id.trim() || []);
        const taskId = await api.tasks.start({
          ...options,
          projectId,
          folder,
          agents,
          choices: choicesOf(model, agents),
        });
        for (const text of await adviseOnBase(api, { ...options, projectId, folder })) say(text);
        await api.tasks.started({ taskId });
        const { attempts } = await compare(api, global, taskId, wait);
        if (attempts.every(({ session }) => !session || session.launches === 0))
          throw new Refusal('None of the agents could start.');
      }),
    );

  task
    .command('compare')
    .description("show a task's agents by state, checks, changes, time and tokens")
    .argument('[task]', "the task's id (default: that of the session)")
    .option('--wait', WAIT)
    .action(async (id: string | undefined, { wait }: { wait?: boolean }) => {
      const ofSession = ({ api, session: { taskId, name } }: Target) => {
        if (!taskId) throw new Refusal(`"${name}" is not one of several agents on a task.`);
        return compare(api, global, taskId, wait);
      };
      await (id === undefined ? withSession(global, ofSession) : withEngine((api) => compare(api, global, id, wait)));
    });

  task
    .command('keep')
    .description("keep the session, and close its task's others")
    .option('--remove-worktrees', 'commit their work to their branches, and remove their folders')
    .action(({ removeWorktrees = false }) =>
      withSession(global, async ({ api, session, sessionId }) => {
        const result = await api.tasks.keep({ sessionId, removeWorktrees });
        print(global, result);
        say(
          [`Kept "${session.name}", and closed ${count(result.closed.length, 'other')}.`, ...result.notes].join('\n'),
        );
        if (result.problems.length > 0) throw new Refusal(result.problems.join('\n'));
      }),
    );
}
