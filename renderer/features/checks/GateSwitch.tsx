import { useId } from 'react';
import { MAX_GATE_BLOCKS, type ChangedTests, type ChecksState } from '../../../shared/checks';
import type { Session } from '../../../shared/workspace';
import { setGate } from './actions';
import { canRun } from './config';

export function GateSwitch({ session, state: { gate, config } }: { session: Session; state: ChecksState }) {
  const id = useId();
  return (
    <div className="flex items-start gap-2.5 border-t pt-3">
      <button
        id={id}
        type="button"
        role="switch"
        aria-checked={gate.on}
        aria-describedby={`${id}-meaning`}
        className="group mt-px h-4.5 w-8 shrink-0 rounded-full bg-muted/60 p-0.5 outline-offset-2! transition-colors aria-checked:bg-accent"
        onClick={() => setGate(session, !gate.on)}
      >
        <span className="block size-3.5 rounded-full bg-background transition-transform group-aria-checked:translate-x-3.5" />
      </button>
      <div className="min-w-0 flex-1">
        <label htmlFor={id} className="font-medium">
          Gate
        </label>
        <p id={`${id}-meaning`} className="text-sm text-muted">
          Sends a failure back to the agent as its next prompt, up to {MAX_GATE_BLOCKS} times in a row.
        </p>
      </div>
      <p role="status" className="flex shrink-0 items-center gap-2 text-sm text-muted">
        {gate.on && gate.blocks > 0 && <Blocks blocks={gate.blocks} />}
        {!gate.on
          ? 'off'
          : gate.stopped
            ? 'stopped'
            : !canRun(config)
              ? 'on, with no checks to run'
              : gate.blocks === 0 && 'on'}
      </p>
    </div>
  );
}

/** Changed tests have a notice of their own, which says the rest. */
export const stoppedText = (why: string, changedTests?: ChangedTests | null) =>
  changedTests
    ? 'The gate asks for you. Accept the changed tests, or send a prompt to go on.'
    : `The gate has stopped. ${why} Your next prompt starts it again.`;

function Blocks({ blocks }: { blocks: number }) {
  return (
    <>
      <span aria-hidden className="flex gap-0.5">
        {Array.from({ length: MAX_GATE_BLOCKS }, (_, index) => (
          <span key={index} className={`h-2.5 w-1 rounded-full ${index < blocks ? 'bg-attention' : 'bg-edge'}`} />
        ))}
      </span>
      <span className="text-attention">
        block {blocks} of {MAX_GATE_BLOCKS}
      </span>
    </>
  );
}
