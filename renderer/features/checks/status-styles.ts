import { Check, CircleDashed, ClockAlert, Flag, LoaderCircle, TimerOff, X, type LucideIcon } from 'lucide-react';
import { failed, type CheckResult } from '../../../shared/checks';

export interface StatusStyle {
  icon: LucideIcon;
  ink: string;
  text: string;
}

/** Each has its own shape and words, so that colour never carries the meaning alone. */
export const CHECK_STYLES = {
  passed: { icon: Check, ink: 'text-added', text: 'passed' },
  failed: { icon: X, ink: 'text-removed', text: 'failed' },
  'timed-out': { icon: TimerOff, ink: 'text-removed', text: 'timed out' },
  running: { icon: LoaderCircle, ink: 'text-accent', text: 'running' },
  stale: { icon: ClockAlert, ink: 'text-attention', text: 'stale' },
  unchecked: { icon: CircleDashed, ink: 'text-muted', text: 'not run' },
  edited: { icon: Flag, ink: 'text-attention', text: 'edited the checks' },
} satisfies Record<string, StatusStyle>;

export const isFailure = (result: CheckResult) => failed(result) && !result.stale;
