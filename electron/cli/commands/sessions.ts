import { takesPrompts } from '../../../shared/shell';
import type { Command } from 'commander';
import { landedText } from '../../../shared/landing';
import { describeOnlyCopies } from '../../../shared/closing';
import { count } from '../../../shared/words';
import { howToGoOn, isLive, type Session } from '../../../shared/workspace';
import { nameFromPrompt } from '../../base/names';
import { Refusal } from '../../base/refusal';
import { absolute, itemNumber, repeated } from '../common/arguments';
import { adviseOnBase } from '../common/base-advice';
import { onlyCopies, reportClosing } from '../common/closing-report';
import { withEngine } from '../common/engine-client';
import { listEntry, print, printable, say } from '../common/output';
import { requireSetUp, showingSetup } from '../common/setup-report';
import { table } from '../common/table';
import { withSession, type GlobalOptions } from '../common/target';
import { usageCell } from './usage';

interface NewOptions {
  agent: string;
  repo?: string;
  name?: string;
  base?: string;
  branch?: string;
  pr?: number;
  issue?: number;
  conversation?: string;
  worktree: boolean;
  withChanges?: boolean;
  addDir?: string[];
  model?: string;
  permissionMode?: string;
  prompt?: string;
  verify?: boolean;
}

function describeState({ state, expired, pinned, expiresAt }: Session, keptBack: boolean) {
  if (expired || pinned) return `${state}, ${expired ? 'expired' : 'pinned'}`;
  if (expiresAt === null) return state;
  if (keptBack) return `${state}, kept back`;
  return `${state}, ${count(Math.max(0, Math.ceil((expiresAt - Date.now()) / 86_400_000)), 'day')} left`;
}

const describeDelivery = ({ pullRequest: request, landed }: Session) =>
  request ? `#${request.number} ${request.state}` : landed ? landedText(landed) : '';

export function addSessionCommands(program: Command, global: GlobalOptions): void {
  program
    .command('new')
    .description('start an agent in a new worktree')
    .requiredOption('--agent <id>', 'an agent that `turnwise doctor` lists, or shell')
    .option('--repo <dir>', 'the repository, or the folder of it to start in (default: the current one)')
    .option('--name <name>', "the session's name (default: from its first prompt)")
    .option('--base <ref>', 'what the new branch starts from (default: HEAD)')
    .option('--branch <name>', 'a local or remote branch to work on, or the name for a new one')
    .option('--pr <number>', 'work on the branch of this pull request', itemNumber)
    .option(
      '--issue <number>',
      'draft the first prompt from this issue, and have the pull request close it',
      itemNumber,
    )
    .option('--conversation <id>', "go on with a copy of this conversation of the agent's")
    .option('--with-changes', "copy the checkout's uncommitted changes into the worktree")
    .option('--no-worktree', 'work in the checkout itself')
    .option('--add-dir <dir>', 'another folder for the agent; may be repeated', repeated)
    .option('--model <name>', "the agent's model (default: its own)")
    .option('--permission-mode <mode>', 'one of the modes that the agent offers (default: its own)')
    .option('--prompt <text>', 'a first prompt')
    .option('--verify', "with --prompt, ask the agent to run the project's checks before it finishes")
    .argument('[agent-args...]', 'passed to the agent, after --')
    .action((args: string[], { repo = '.', addDir = [], ...options }: NewOptions) =>
      withEngine(async (api) => {
        const folder = absolute(repo);
        const { id: projectId } = await api.projects.add({ folder });
        const since = Date.now();
        const issue = options.issue && (await api.forge.issue({ projectId, number: options.issue }));
        // The issue is somebody else's text, so it waits in the queue until the user has read it.
        const drafted = issue &&
          !options.prompt &&
          takesPrompts(options.agent) && { prompt: issue.prompt, draft: true };
        const named = issue && { name: options.name ?? nameFromPrompt(issue.title) ?? undefined };
        const isFresh = options.worktree && !options.branch && !options.pr;
        const advice = isFresh ? adviseOnBase(api, { ...options, projectId, folder }) : [];
        const session = await showingSetup(
          api,
          (one) => one.projectId === projectId && one.createdAt >= since,
          api.sessions.create({
            ...options,
            ...named,
            ...drafted,
            projectId,
            folder,
            args,
            addDirs: addDir.map(absolute),
          }),
        );
        const others = (await api.sessions.list({ onlyOpen: true })).filter(
          (other) => other.id !== session.id && other.cwd === session.cwd && isLive(other),
        );
        for (const { name } of others) {
          say(`Warning: "${name}" also works in this folder. Turns that overlap will hold each other's changes.`);
        }
        for (const text of session.warnings) say(`Warning: ${text}`);
        for (const text of await advice) say(text);
        const verb = session.setup?.status === 'failed' ? 'Made' : 'Started';
        say(`${verb} "${session.name}" (${session.id})${session.branch ? ` on ${session.branch}` : ''}.`);
        for (const { id, text } of drafted ? session.queue : [])
          say(`Its first prompt has not been sent:\n\n${text}\n\n${howToGoOn(id)}`);
        if (issue && !takesPrompts(options.agent)) say(issue.prompt);
        print(global, session, printable(session.cwd));
        requireSetUp(session);
      }),
    );

  program
    .command('setup')
    .description("set the session's worktree up again, by the project's .turnwise.json")
    .action(() =>
      withSession(global, async ({ api, sessionId }) => {
        const session = await showingSetup(api, ({ id }) => id === sessionId, api.setup.run({ sessionId }));
        print(global, session);
        if (session.setup?.status === 'skipped') throw new Refusal(session.setup.text);
        requireSetUp(session);
        say(session.setup?.text ?? 'This project has nothing to copy or set up.');
      }),
    );

  program
    .command('sessions')
    .description('list the open sessions')
    .option('--all', 'closed ones too')
    .action(async ({ all = false }) => {
      const [sessions, kept] = await withEngine((api) =>
        Promise.all([
          all ? api.landing.judgeClosed().then(() => api.sessions.list()) : api.sessions.list({ onlyOpen: true }),
          all ? onlyCopies(api) : [],
        ]),
      );
      const rows = sessions.map((session) => {
        const { id, name, agent, turnCount, usage, cwd, folderGone } = session;
        return [
          id,
          name,
          agent,
          describeState(
            session,
            kept.some((one) => one.id === id),
          ),
          String(turnCount),
          usageCell(usage),
          describeDelivery(session),
          folderGone ? '(gone)' : cwd,
        ];
      });
      if (rows.length === 0) say('There are no sessions. Start one with `turnwise new --agent claude`.');
      print(
        global,
        sessions,
        rows.length ? table(['ID', 'NAME', 'AGENT', 'STATE', 'TURNS', 'TOKENS', 'WORK', 'FOLDER'], rows) : '',
      );
      for (const { id, name } of sessions) {
        for (const one of kept) if (one.id === id) say(`"${name}": ${describeOnlyCopies(one)}`);
      }
    });

  program
    .command('rename')
    .description('rename a session')
    .argument('<name>')
    .action((name: string) =>
      withSession(global, async ({ api, sessionId }) => {
        await api.sessions.rename({ sessionId, name });
        print(global, { id: sessionId, name: name.trim() });
      }),
    );

  program
    .command('close')
    .description('end a session; its snapshots start to expire')
    .option('--remove-worktree', 'commit its uncommitted work to its branch, and remove its folder')
    .option('--clean-up', 'the same, and delete its branch if all of that has landed')
    .option('--force', 'remove it even with things in it that no commit can hold')
    .action(({ removeWorktree = false, cleanUp = false, force = false }) =>
      withSession(global, async (target) => {
        const { api, sessionId } = target;
        const result = await (cleanUp
          ? api.landing.finish({ sessionId, force })
          : api.sessions.close({ sessionId, removeWorktree, force }));
        print(global, result);
        await reportClosing(target, result, cleanUp);
      }),
    );

  program
    .command('resume')
    .description('start an exited or closed session again, with its own conversation')
    .action(() =>
      withSession(global, async ({ api, session: { branch }, sessionId }) => {
        const session = await api.sessions.resume({ sessionId });
        if (session.branch !== branch) say(`${branch} no longer fits its work, so that is on ${session.branch}.`);
        for (const { setAside, folder } of await onlyCopies(api, sessionId)) {
          const heading = `These did not come back, as their place is taken, git would commit them, or they lay among installed packages. They are in ${printable(folder)}:`;
          say([heading, ...setAside.map((file) => `  ${listEntry(file)}`)].join('\n'));
        }
        for (const text of session.warnings) say(`Warning: ${text}`);
        if (session.state === 'exited') requireSetUp(session);
        say(`Resumed "${session.name}".`);
        if (session.queue.some(({ paused }) => paused)) say('It has paused prompts. `turnwise queue` lists them.');
        print(global, session, printable(session.cwd));
      }),
    );

  for (const [name, pinned, description] of [
    ['pin', true, "keep a session's snapshots for good"],
    ['unpin', false, "let a session's snapshots expire again"],
  ] as const) {
    program
      .command(name)
      .description(description)
      .action(() =>
        withSession(global, async ({ api, session, sessionId }) => {
          await api.sessions.pin({ sessionId, pinned });
          say(`${pinned ? 'Pinned' : 'Unpinned'} "${session.name}".`);
          print(global, { id: sessionId, pinned });
        }),
      );
  }
}
