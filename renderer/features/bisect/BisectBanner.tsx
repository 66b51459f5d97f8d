import { FileDiff, Redo2, ScrollText, Send, Undo2 } from 'lucide-react';
import { useState, type ComponentProps } from 'react';
import type { Finding } from '../../../shared/bisect';
import { isLive, isOpen, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { hasAgent, useWorkspace } from '../../engine/workspace';
import { showReview, showTerminal } from '../../state/navigation';
import type { Selection } from '../../state/selection';
import { useViewCommands } from '../../state/view-commands';
import { Button } from '../../ui/Button';
import { available } from '../../ui/command';
import { focusView } from '../../ui/focus';
import { Message } from '../../ui/Message';
import { reportFailure } from '../../ui/toasts';
import { CHECK_STYLES, CheckBar, isFailure, useChecks } from '../checks';
import { canRestore, previewRestore } from '../restore';
import { bisectOutputDialog } from './dialogs';
import { cancelBisect, startBisect, useBisect, useFollowBisect } from './store';

/** Above the turn bar, in every view: a failing check, the search for its cause, and then what that found. */
export function BisectBanner({ session, active }: { session: Session; active: boolean }) {
  useFollowBisect(session.id);
  const { running, finding } = useBisect(session.id);
  const results = useChecks(session.id)?.results ?? [];
  const [dismissed, dismiss] = useState('');
  const failures = session.verdict === 'failed' && session.state !== 'working' ? results.filter(isFailure) : [];
  const subject = `${session.id} ${finding?.text ?? failures.map(({ n }) => n).join()}`;
  if (!isOpen(session)) return null;

  if (running) {
    return (
      <Bar look={CHECK_STYLES.running} text={`Finding the turn that broke ${running.check}. ${running.text}…`}>
        <Button onClick={() => cancelBisect(session.id)}>Cancel</Button>
      </Bar>
    );
  }
  if (subject === dismissed) return null;
  const close = () => {
    dismiss(subject);
    focusView();
  };
  if (finding) {
    return (
      <Bar
        look={finding.cause === 'passes-now' ? CHECK_STYLES.passed : CHECK_STYLES.failed}
        text={<Sentence session={session} finding={finding} />}
        onDismiss={close}
      >
        {finding.cause !== 'passes-now' && <Actions active={active} session={session} finding={finding} />}
      </Bar>
    );
  }
  const [failure] = failures;
  if (!failure) return null;
  const others =
    failures.length > 1
      ? ` So ${failures.length === 2 ? 'does 1 other check' : `do ${failures.length - 1} other checks`}.`
      : '';
  return (
    <Bar look={CHECK_STYLES.failed} text={`\`${failure.run}\` fails.${others}`} onDismiss={close}>
      <Button onClick={() => startBisect(session.id, failure.name)}>Find the turn that broke it</Button>
    </Bar>
  );
}

const Bar = (props: Omit<ComponentProps<typeof CheckBar>, 'label'>) => <CheckBar label="Failing check" {...props} />;

interface Props {
  session: Session;
  finding: Finding;
}

/** The words that name the cause, and where the review desk shows it. */
function causeLinkOf(finding: Finding): [words: string, Selection] | null {
  if (finding.cause === 'turn') return [`turn ${finding.turn}`, { kind: 'turn', n: finding.turn }];
  if (finding.cause === 'restore') return ['the restore', { kind: 'restore', n: finding.restore }];
  if (finding.cause !== 'outside') return null;
  return [
    'an edit outside a turn',
    { kind: 'outside', afterTurn: finding.afterTurn, afterRestore: finding.afterRestore },
  ];
}

function Sentence({ session, finding }: Props) {
  const { text, command } = finding;
  const link = causeLinkOf(finding);
  if (!link) return <Message>{text}</Message>;
  const [words, selection] = link;
  const at = text.indexOf(words, command.length);
  return (
    <>
      <Message>{text.slice(0, at)}</Message>
      <button
        type="button"
        className="font-semibold underline decoration-edge underline-offset-3 hover:decoration-text"
        onClick={() => showReview(session.id, selection)}
      >
        {words}
      </button>
      <Message>{text.slice(at + words.length)}</Message>
    </>
  );
}

/** What can be done about a finding. Only the pane that has the keyboard adds it to the palette. */
function Actions({ session, finding, active }: Props & { active: boolean }) {
  const canSend = hasAgent(session, useWorkspace()) && isLive(session);
  const send = () => reportFailure(api.bisect.send({ sessionId: session.id }).then(() => showTerminal(session.id)));
  const showOutput = () => bisectOutputDialog.open({ finding });
  const undo = canRestore(session) &&
    finding.cause === 'turn' &&
    finding.without !== 'already-undone' && {
      title: `Undo turn ${finding.turn}…`,
      icon: Undo2,
      run: () => previewRestore(session, { kind: 'undo', turn: finding.turn }),
    };
  const reverse = canRestore(session) &&
    finding.cause === 'restore' && {
      title: 'Reverse the restore…',
      icon: Redo2,
      run: () => previewRestore(session, { kind: 'oops', restore: finding.restore }),
    };
  const link = causeLinkOf(finding);
  const commands = available([
    { title: 'Show the failing output', icon: ScrollText, run: showOutput },
    !!link && { title: `Review ${link[0]}`, icon: FileDiff, run: () => showReview(session.id, link[1]) },
    canSend && { title: 'Send the cause to the agent', icon: Send, run: send },
    undo,
    reverse,
  ]);
  useViewCommands(active ? commands.map((command) => ({ ...command, detail: `what broke ${finding.command}` })) : []);
  return (
    <>
      <Button onClick={showOutput}>Output</Button>
      {canSend && <Button onClick={send}>Send to agent</Button>}
      {undo && (
        <Button variant={finding.passesWithout ? 'primary' : 'plain'} onClick={undo.run}>
          {undo.title}
        </Button>
      )}
      {reverse && <Button onClick={reverse.run}>{reverse.title}</Button>}
    </>
  );
}
