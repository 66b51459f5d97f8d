import { Bot, ChevronRight, Pencil, SquareTerminal } from 'lucide-react';
import { useState } from 'react';
import { doubtText, stepStatus, type Step, type TurnSteps as Steps } from '../../../shared/steps';
import type { Turn } from '../../../shared/turns';
import { count } from '../../../shared/words';
import { api } from '../../engine/connection';
import { useStream } from '../../engine/useStream';
import { Labelled } from '../../ui/FoldedText';
import { Note } from '../../ui/Note';
import { Output } from '../../ui/Output';
import { Revealed } from '../../ui/Revealed';

/** The last steps say most about the result, and the diff must stay in view. */
const SHOWN_AT_FIRST = 5;
const ICONS = { command: SquareTerminal, edit: Pencil, subagent: Bot };

export function TurnSteps({ sessionId, turn: { n, outcome } }: { sessionId: string; turn: Turn }) {
  const subject = `${sessionId} ${n}`;
  const [read, setRead] = useState<Steps & { subject: string }>();
  const [showsAll, setShowsAll] = useState(false);
  useStream(
    subject,
    (options) => api.steps.watch({ sessionId, n }, options),
    (value) => setRead({ ...value, subject }),
  );
  if (read?.subject !== subject || read.steps.length === 0) return null;

  const { steps, doubts } = read;
  const hidden = showsAll ? 0 : Math.max(0, steps.length - SHOWN_AT_FIRST);
  const failed = steps.slice(0, hidden).filter((step) => step.outcome === 'failed').length;
  return (
    <Labelled label="Steps">
      {hidden > 0 && (
        <button type="button" className="mb-1 text-sm text-accent hover:underline" onClick={() => setShowsAll(true)}>
          Show {count(hidden, 'earlier step')}
          {failed > 0 && `, of which ${failed} failed`}
        </button>
      )}
      <ol className="divide-y overflow-clip rounded-md border">
        {steps.slice(hidden).map((step, index) => (
          <StepRow key={hidden + index} step={step} turnRuns={outcome === 'running'} />
        ))}
      </ol>
      {doubts.length > 0 && (
        <div className="mt-1.5">
          <Note tone="attention">{doubts.map(doubtText).join(' ')}</Note>
        </div>
      )}
    </Labelled>
  );
}

function StepRow({ step, turnRuns }: { step: Step; turnRuns: boolean }) {
  const [open, setOpen] = useState(false);
  const { kind, text, outcome, output, bySubagent } = step;
  const Icon = ICONS[kind];
  const opens = kind === 'command' || !!output;
  const Row = opens ? 'button' : 'div';
  const ink = outcome === 'failed' ? 'font-medium text-removed' : 'text-muted';
  return (
    <li>
      <Row
        {...(opens && { type: 'button', 'aria-expanded': open, onClick: () => setOpen(!open) })}
        className={`flex w-full items-start gap-2 px-2 py-1 text-left text-sm/4.5 -outline-offset-2! ${opens ? 'hover:bg-raised' : ''} ${bySubagent ? 'pl-7' : ''}`}
      >
        <Icon role="img" aria-label={bySubagent ? `subagent’s ${kind}` : kind} className="mt-0.5 text-muted" />
        <span
          dir="ltr"
          className={`min-w-0 flex-1 ${kind === 'subagent' ? '' : 'font-mono'} ${open ? 'whitespace-pre-wrap wrap-anywhere' : 'truncate'}`}
        >
          <Revealed>{text}</Revealed>
        </span>
        {(kind === 'command' || outcome === 'failed') && (
          <span className={`shrink-0 ${ink}`}>{stepStatus(step, turnRuns)}</span>
        )}
        {opens && <ChevronRight className={`mt-0.5 text-muted ${open ? 'rotate-90' : ''}`} />}
      </Row>
      {open && <Output name={text} text={output} empty="No output is on record." />}
    </li>
  );
}
