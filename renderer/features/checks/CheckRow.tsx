import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { ChangedTests, Check, CheckResult } from '../../../shared/checks';
import { age, duration, moment } from '../../lib/format';
import { useNow } from '../../lib/useNow';
import { Elapsed } from '../../ui/Elapsed';
import { LiveOutput, StoredOutput } from './CheckOutput';
import { CommandText } from './CommandText';
import { CHECK_STYLES, isFailure, styleOfResult, type StatusStyle } from './status-styles';

export function CheckList({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul aria-label={label} className="divide-y overflow-hidden rounded-lg border">
      {children}
    </ul>
  );
}

interface RowProps {
  check: Pick<Check, 'name' | 'run'>;
  look: StatusStyle;
  facts?: ReactNode;
  startsOpen?: boolean;
  output?: ReactNode;
}

function Row({ check, look, facts, startsOpen = false, output }: RowProps) {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? startsOpen;
  const Icon = look.icon;
  const Line = output ? 'button' : 'div';
  return (
    <li aria-label={check.name}>
      <Line
        {...(output ? { type: 'button', 'aria-expanded': open, onClick: () => setChosen(!open) } : {})}
        className="flex w-full items-start gap-2.5 px-3 py-2 text-left -outline-offset-2! enabled:hover:bg-raised/50"
      >
        <Icon
          strokeWidth={2.5}
          className={`mt-[3px] ${look.ink} ${look === CHECK_STYLES.running ? 'animate-spin' : ''}`}
        />
        <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2.5">
          {/* A command that does not fit beside the name takes the lines below it. */}
          <span className="flex min-w-0 flex-1 basis-56 flex-wrap items-baseline gap-x-2.5">
            <bdi className="max-w-full truncate font-medium">{check.name}</bdi>
            <CommandText className="min-w-0 text-muted">{check.run}</CommandText>
          </span>
          <span className="text-sm text-muted">
            <span className={`font-medium ${look.ink}`}>{look.text}</span>
            {facts && <> · {facts}</>}
          </span>
        </span>
        <ChevronRight className={`mt-[3px] text-muted ${open ? 'rotate-90' : ''} ${output ? '' : 'invisible'}`} />
      </Line>
      {open && output}
    </li>
  );
}

export function UncheckedRow({ check }: { check: Check }) {
  return <Row check={check} look={CHECK_STYLES.unchecked} />;
}

export function RunningRow({ sessionId, check, since }: { sessionId: string; check: Check; since: number }) {
  return (
    <Row
      startsOpen
      check={check}
      look={CHECK_STYLES.running}
      facts={<Elapsed since={since} />}
      output={<LiveOutput sessionId={sessionId} name={check.name} />}
    />
  );
}

export function ResultRow({
  sessionId,
  result,
  run = result.run,
  mark,
}: {
  sessionId: string;
  result: CheckResult;
  run?: string;
  mark?: ChangedTests['verdict'] | null;
}) {
  const { name, n, outcome, stale, exitCode, startedAt, durationMs } = result;
  const facts = [
    stale && `had ${CHECK_STYLES[outcome].text}`,
    exitCode === null ? outcome === 'failed' && 'no exit code' : `exit ${exitCode}`,
    durationMs < 1000 ? `${Math.round(durationMs)} ms` : duration(durationMs),
  ];
  return (
    <Row
      check={{ name, run }}
      look={styleOfResult(result, mark)}
      facts={
        <>
          {facts.filter(Boolean).join(' · ')} · <Age at={startedAt + durationMs} />
        </>
      }
      startsOpen={isFailure(result) || (result.notFound && !stale)}
      output={<StoredOutput sessionId={sessionId} name={name} n={n} />}
    />
  );
}

function Age({ at }: { at: number }) {
  return <span title={moment(at)}>{age(useNow(15_000) - at)}</span>;
}
