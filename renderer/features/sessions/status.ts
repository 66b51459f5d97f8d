import { ShieldOff } from 'lucide-react';
import { MAX_GATE_BLOCKS, type Verdict } from '../../../shared/checks';
import type { Session } from '../../../shared/workspace';
import { NEED_LOOKS } from '../attention/need-styles';
import { LOOKS, type Look } from '../checks/status-styles';

const QUIET = { dot: 'bg-muted', ink: '' };
// It does not pulse: twenty that did would never let the eye rest.
const BUSY = { dot: 'bg-accent', ink: '' };
const ENDED = { dot: 'border border-muted', ink: '' };

/** What the agent is doing, or what it needs. */
export function statusOf(session: Session): { dot: string; ink: string; text: string } {
  const { state, exitCode, need, setup, gate, goal } = session;
  if (session.folderGone) return { ...NEED_LOOKS.failed, text: 'folder is gone' };
  if (setup?.status === 'running') return { ...ENDED, text: 'setting up' };
  if (need) return { ...NEED_LOOKS[need.kind], text: need.text };
  if (state === 'exited' && setup?.status === 'failed') return { ...NEED_LOOKS.failed, text: 'set-up failed' };
  if (session.suspended) return { ...ENDED, text: 'about to resume' };
  if (state === 'exited')
    return exitCode ? { ...NEED_LOOKS.failed, text: `exited with ${exitCode}` } : { ...ENDED, text: state };
  if (state === 'working' && gate.blocks > 0) return { ...BUSY, text: `block ${gate.blocks} of ${MAX_GATE_BLOCKS}` };
  if (state !== 'idle') return { ...BUSY, text: state };
  if (session.problem) return { ...NEED_LOOKS.failed, text: 'has a problem' };
  return goal?.status === 'judging' ? { ...BUSY, text: 'being judged' } : { ...QUIET, text: state };
}

/** A row has room for the `word`. */
export const CHECKS: Record<Verdict, (Look & { word: string }) | null> = {
  none: null,
  untrusted: { icon: ShieldOff, ink: 'text-muted', text: 'checks are not trusted', word: 'untrusted' },
  unchecked: { ...LOOKS.unchecked, text: 'checks have not run', word: 'not run' },
  running: { ...LOOKS.running, text: 'checks are running', word: 'checking' },
  passed: { ...LOOKS.passed, text: 'checks pass', word: 'pass' },
  failed: { ...LOOKS.failed, text: 'checks fail', word: 'fail' },
  stale: { ...LOOKS.stale, text: 'checks are stale', word: 'stale' },
};
