import type { Command } from 'commander';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { OTHER_CHANGE_KINDS, type NotCovered } from '../../../shared/snapshots';
import { doubtText, stepStatus, type Step, type TurnSteps } from '../../../shared/steps';
import { outOfView, type Turn } from '../../../shared/turns';
import { usageOf } from '../../../shared/usage';
import { count, listSome } from '../../../shared/words';
import { decodeUtf8 } from '../../base/decoding';
import { contains } from '../../base/paths';
import { ordinal } from '../common/arguments';
import { colored, listEntry, oneLine, print, printable, say } from '../common/output';
import { table } from '../common/table';
import { withSession, type GlobalOptions, type Target } from '../common/target';
import { usageCell } from './usage';

const nameOf = ({ path, commit }: NotCovered) => listEntry(path) + (commit ? ` (was ${commit.slice(0, 12)})` : '');

const status = (turn: Turn) =>
  [
    turn.outcome,
    ...(turn.undone ? ['undone'] : turn.partlyUndone.length > 0 ? ['partly undone'] : []),
    ...(['approximate', 'estimated'] as const).filter((label) => turn[label]),
    ...outOfView(turn),
  ].join(', ');

/** A turn that destroyed something, or worked elsewhere, must not pass for an empty one. */
function remarksOn({ n, notCovered }: Turn): string[] {
  const remark = (reason: string, words: string) => {
    const paths = notCovered.filter((entry) => entry.reason === reason).map(nameOf);
    return paths.length > 0 ? [`Turn ${n} ${words}: ${listSome(paths, 5)}`] : [];
  };
  const kindOf = (reason: string) =>
    notCovered.some((one) => one.reason === reason && one.notIgnored) ? 'unrecorded' : 'ignored';
  return [
    ...remark('deleted', `deleted or moved ${kindOf('deleted')} files, which no restore brings back`),
    ...remark('changed', `changed ${kindOf('changed')} files, which no restore changes back`),
    ...remark(
      'folder-permissions',
      'changed the permissions or attributes of a whole folder, which no restore changes back',
    ),
    ...remark('other-worktree', 'does not hold what was done in another worktree'),
    ...remark('deleted-in-checkout', 'ran while ignored files left the main checkout, and no restore brings them back'),
    ...remark('other-checkout', 'may have worked in another checkout, which changed while it ran'),
    ...remark('deleted-ref', 'ran while these were deleted, and no restore brings them back'),
  ];
}

const othersOf = ({ otherChanges }: Turn) =>
  otherChanges.length > 0 ? `, ${count(otherChanges.length, 'other change')}` : '';

export function describeTurn(turn: Turn): string {
  const unseen = turn.notCovered.map((entry) => `Not covered (${entry.reason.replaceAll('-', ' ')}): ${nameOf(entry)}`);
  if (turn.notCovered.some(({ reason }) => reason === 'once-ignored')) {
    unseen.push(
      'A file that was ignored before or elsewhere may be a secret, so it is not recorded until you `git add` it.',
    );
  }
  const summary = `Turn ${turn.n} (${status(turn)}): ${count(turn.files.length, 'file')}, +${turn.added} -${turn.removed}${othersOf(turn)}`;
  return [summary, ...(turn.error ? [turn.error] : []), ...unseen].join('\n');
}

const indented = (text: string, by = '  ') => text.trimEnd().replace(/^/gm, by);

function turnInFull(turn: Turn, { steps, doubts }: TurnSteps) {
  const describeStep = (step: Step) => {
    const what = `${step.bySubagent ? '  ' : ''}${{ command: '$', edit: 'edit', subagent: 'subagent' }[step.kind]} ${step.text}`;
    const status = stepStatus(step, turn.outcome === 'running');
    const line = `${what}  ${colored(step.outcome === 'failed' ? 'red' : 'dim', `(${status})`)}`;
    return step.output ? `${line}\n${indented(step.output, '    ')}` : line;
  };
  const sections = {
    Prompt: turn.prompt,
    Steps: steps.map(describeStep).join('\n'),
    Reply: turn.reply,
    Files: turn.files.map(listEntry).join('\n'),
    'Other changes': turn.otherChanges
      .map(({ path, kind }) => `${listEntry(path)}  (${OTHER_CHANGE_KINDS[kind]})`)
      .join('\n'),
  };
  return [
    [describeTurn(turn), ...doubts.map(doubtText)].join('\n'),
    ...Object.entries(sections).flatMap(([title, text]) =>
      text.trim() ? `${colored('bold', title)}\n${indented(text)}` : [],
    ),
  ].join('\n\n');
}

function colorLine(line: string) {
  if (/^(diff --git|\+\+\+ |--- )/.test(line)) return colored('bold', line);
  const color = ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line.charAt(0)];
  return color ? colored(color, line) : line;
}

async function patchOf({ api, session, sessionId }: Target, n: number, folder?: string) {
  const extraFolder = folder && (await realpath(folder).catch(() => path.resolve(folder)));
  const patch = Buffer.from(await api.turns.patch({ sessionId, n, extraFolder }), 'base64');
  if (extraFolder || session.addDirs.length === 0) return patch;
  const files = (await api.turns.list({ sessionId })).find((turn) => turn.n === n)?.files ?? [];
  for (const root of session.addDirs) {
    const changed = files.some((file) => path.isAbsolute(file) && contains(root, file));
    if (changed) say(`The turn also changed an extra folder. See that with --folder ${root}`);
  }
  return patch;
}

export function addTurnCommands(program: Command, global: GlobalOptions): void {
  const turn = program.command('turn').description('mark a turn by hand in a shell session');

  turn
    .command('start')
    .description('take the snapshot before a turn')
    .option('--prompt <text>', 'what the turn is for')
    .action(async ({ prompt }: { prompt?: string }) => {
      const started = await withSession(global, ({ api, sessionId }) => api.turns.start({ sessionId, prompt }));
      say(`Turn ${started.n} has started.`);
      print(global, started);
    });

  turn
    .command('end')
    .description('take the snapshot after it')
    .action(async () => {
      const ended = await withSession(global, ({ api, sessionId }) => api.turns.end({ sessionId }));
      say(describeTurn(ended));
      print(global, ended);
    });

  program
    .command('list')
    .description("list a session's turns")
    .action(async () => {
      const turns = await withSession(global, ({ api, sessionId }) => api.turns.list({ sessionId }));
      const rows = turns.map((each) => [
        String(each.n),
        status(each) + othersOf(each) + (each.notCovered.length ? `, ${each.notCovered.length} not covered` : ''),
        String(each.files.length),
        `+${each.added} -${each.removed}`,
        usageCell(usageOf(each)),
        oneLine(each.prompt, 60),
      ]);
      if (rows.length === 0) say('This session has no turns yet.');
      print(global, turns, rows.length ? table(['TURN', 'OUTCOME', 'FILES', 'LINES', 'TOKENS', 'PROMPT'], rows) : '');
      for (const remark of turns.flatMap(remarksOn)) say(remark);
    });

  program
    .command('show')
    .description('print a turn in full: its prompt, steps, reply and files')
    .argument('<turn>', "the turn's number", ordinal)
    .action((n: number) =>
      withSession(global, async ({ api, sessionId }) => {
        const details = await api.steps.get({ sessionId, n });
        const turn = (await api.turns.list({ sessionId }))[n - 1]!;
        print(global, { ...turn, ...details }, turnInFull(turn, details));
      }),
    );

  program
    .command('diff')
    .description("print a turn's patch, in a form that `git apply` takes")
    .argument('<turn>', "the turn's number", ordinal)
    .option('--folder <dir>', "the patch of one of the session's extra folders")
    .action(async (n: number, { folder }: { folder?: string }) => {
      const patch = await withSession(global, (target) => patchOf(target, n, folder));
      // A pipe gets the exact bytes. A terminal gets them made safe to show.
      if (!global.json && !process.stdout.isTTY) return void process.stdout.write(patch);
      const { text } = decodeUtf8(patch);
      const lines = text.trimEnd().split(/\r?\n/);
      print(global, { n, patch: text }, lines.map(printable).map(colorLine).join('\n'));
    });
}
