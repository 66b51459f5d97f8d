import type { Command } from 'commander';
import { count } from '../../../shared/words';
import { ordinal } from '../common/arguments';
import { print, printable, say } from '../common/output';
import { requireSetUp } from '../common/setup-report';
import { withSession, type GlobalOptions } from '../common/target';

interface ForkOptions {
  before?: boolean;
  agent?: string;
  model?: string;
  name?: string;
  prompt?: string;
}

const KNOWS = {
  copied: ' The agent has its own conversation up to there.',
  brief: ' The agent gets a brief of them.',
  none: '',
};

export function addForkCommand(program: Command, global: GlobalOptions): void {
  program
    .command('fork')
    .description('continue from a turn in a new session, with the files and the conversation as they were')
    .argument('<turn>', "the turn's number", ordinal)
    .option('--before', 'from its start instead of its end')
    .option('--agent <id>', 'hand over to another agent, which gets a brief')
    .option('--model <name>', "the agent's model (default: the original's)")
    .option('--name <name>', "the new session's name")
    .option('--prompt <text>', 'the next prompt')
    .action((turn: number, options: ForkOptions) =>
      withSession(global, async ({ api, sessionId }) => {
        const session = await api.forks.create({ ...options, sessionId, turn });
        const { turns, conversation } = session.fork!;
        for (const text of session.warnings) say(`Warning: ${text}`);
        say(
          `Made "${session.name}" (${session.id}) on ${session.branch}, with ${count(turns, 'turn')}.${KNOWS[conversation]}`,
        );
        print(global, session, printable(session.cwd));
        requireSetUp(session);
      }),
    );
}
