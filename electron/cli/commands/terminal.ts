import { Option, type Command } from 'commander';
import { count } from '../../../shared/words';
import { followWorkspace, howToGoOn, type Session } from '../../../shared/workspace';
import { TOO_LATE, within } from '../../base/deadline';
import { Refusal } from '../../base/refusal';
import { seconds } from '../common/arguments';
import { oneLine, print, printable, say } from '../common/output';
import { table } from '../common/table';
import { withSession, type GlobalOptions, type Target } from '../common/target';
import { describeTurn } from './turns';

interface SendFlags {
  wait?: boolean;
  release?: boolean;
  verify?: boolean;
  timeout?: number;
}

interface QueueFlags {
  release?: string;
  continue?: boolean;
  discard?: string;
  restore?: string;
}

/** Even a timeout of zero allows time for an answer. */
const limited = <T>(timeout: number | undefined, work: Promise<T>) =>
  timeout === undefined ? work : within(Math.max(timeout * 1000, 250), work);

export function addTerminalCommands(program: Command, global: GlobalOptions): void {
  program
    .command('send')
    .description('queue a prompt; it goes when the agent is idle with an empty input')
    .argument('<text>')
    .option('--wait', 'return when its turn is recorded')
    .option('--timeout <seconds>', 'with --wait, fail after this long', seconds)
    .option('--release', 'send it once the agent is idle, even if its input may not be empty')
    .option('--verify', "ask the agent to run the project's checks before it finishes")
    .action((text: string, { wait, release, verify, timeout }: SendFlags) =>
      withSession(global, async (target) => {
        const { api, session, sessionId } = target;
        if (wait && !session.takesPrompts) {
          throw new Refusal('A shell has no turn to wait for. Mark one with `turnwise turn start` and `turn end`.');
        }
        const queued = await api.queue.add({ sessionId, text, release, verify });
        if (!wait && queued.paused) say(`The prompt is queued. ${queued.heldBecause} ${howToGoOn(queued.id)}`);
        if (!wait) return print(global, queued);
        void tellWhatHoldsUp(target);
        const turn = await limited(timeout, api.queue.turn({ sessionId, id: queued.id }));
        if (turn === TOO_LATE)
          throw new Refusal(`Timed out after ${timeout} s. The prompt is still queued or running.`);
        say(describeTurn(turn));
        print(global, turn, printable(turn.reply));
      }),
    );

  program
    .command('queue')
    .description('list the prompts whose turns have not begun')
    .addOption(new Option('--release <id>', 'send that one next, on your word').conflicts('discard'))
    .option('--continue', 'let those go on that a failed turn or a close has paused')
    .option('--discard <id>', 'drop that one')
    .option('--restore <id>', 'bring back one of yours that was dropped')
    .action(({ release, continue: goOn, discard, restore }: QueueFlags) =>
      withSession(global, async ({ api, session, sessionId }) => {
        if (restore) await api.queue.restore({ sessionId, id: restore });
        if (release) await api.queue.release({ sessionId, id: release });
        if (discard) await api.queue.discard({ sessionId, id: discard });
        if (session.queue.some(({ id, own }) => own && id === discard))
          say(`Discarded. \`turnwise queue --restore ${discard}\` brings it back.`);
        if (goOn) await api.queue.continue({ sessionId });
        const queue = (await api.sessions.find({ key: sessionId }))[0]?.queue ?? [];
        const rows = queue.map(({ id, text, sent, heldBecause }) => [
          id,
          oneLine(text, 50),
          heldBecause ?? (sent ? 'Waiting for the agent to begin.' : ''),
        ]);
        print(global, queue, rows.length ? table(['ID', 'PROMPT', 'HELD BECAUSE'], rows) : '');
      }),
    );

  program
    .command('keys')
    .description("write text to the terminal as it is, by the path that the user's keys take")
    .argument('<text>')
    .action((text: string) =>
      withSession(global, async ({ api, sessionId }) => {
        await api.terminal.keys({ sessionId, text });
        print(global, { written: Buffer.byteLength(text) });
      }),
    );

  program
    .command('screen')
    .description("print the terminal's screen")
    .action(async () => {
      const screen = await withSession(global, ({ api, sessionId }) => api.terminal.screen({ sessionId }));
      print(global, screen, screen);
    });

  program
    .command('wait')
    .description('return when the session is blocked, has exited, or is idle with nothing to send, check or judge')
    .option('--timeout <seconds>', 'fail after this long', seconds)
    .action(({ timeout }: { timeout?: number }) =>
      withSession(global, async (target) => {
        const { api, sessionId } = target;
        void tellWhatHoldsUp(target, false);
        const session = await limited(timeout, api.sessions.wait({ sessionId }));
        if (session !== TOO_LATE) {
          if (session.state === 'blocked') say(howToAnswer(session));
          else if (session.gate.stopped) say(`The gate has stopped. ${session.gate.stopped}`);
          else if (session.gate.held) say(`${session.gate.held} Type a prompt to the agent, or release one, to go on.`);
          else if (session.verdict === 'failed') say('A check fails. See why with `turnwise check --last`.');
          tellOfPaused(session);
          return print(global, session, session.state);
        }
        const { state, queue } = (await api.sessions.find({ key: sessionId }))[0] ?? target.session;
        const pending = queue.some(({ paused }) => !paused)
          ? 'waiting on a prompt'
          : 'checking or judging its last turn';
        throw new Refusal(`Timed out after ${timeout} s. The session is ${state === 'idle' ? pending : state}.`);
      }),
    );
}

/** Says why a wait is long whenever it is the user who must act. */
async function tellWhatHoldsUp({ api, sessionId }: Target, includingDialogs = true) {
  let told: string | null = null;
  try {
    for await (const { sessions } of followWorkspace(await api.engine.watch({ onlyOpen: true }))) {
      const session = sessions.find(({ id }) => id === sessionId);
      const reason = session && (includingDialogs || session.state !== 'blocked') ? obstacle(session) : null;
      if (reason && reason !== told) say(reason);
      told = reason;
    }
  } catch {
    // The connection closes when the command is done.
  }
}

function tellOfPaused({ queue }: Session) {
  const paused = queue.filter((prompt) => prompt.paused);
  const [first] = paused;
  if (!first) return;
  say(`The queue holds ${count(paused.length, 'paused prompt')}, from "${oneLine(first.text, 40)}" on.`);
  say(`${first.heldBecause} ${howToGoOn(first.id)}`);
}

function howToAnswer({ blockedOn }: Session) {
  const what = blockedOn === 'question' ? 'has a question' : 'asks for permission';
  return `The agent ${what}. Open the app with \`turnwise\` to answer, or use \`turnwise screen\` and \`keys\`.`;
}

function obstacle(session: Session) {
  if (session.state === 'blocked') return `Waiting. ${howToAnswer(session)}`;
  const next = session.queue.find(({ paused }) => !paused);
  if (!next?.heldBecause) return null;
  return `A prompt is held. ${next.heldBecause} Send it anyway with \`turnwise queue --release ${next.id}\`.`;
}
