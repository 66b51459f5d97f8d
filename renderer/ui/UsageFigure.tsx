import { costText, freshTokens, hasTokens, markPartial, usageGaps, type Usage } from '../../shared/usage';
import { shortNumber } from '../lib/format';
import { Tooltip } from './Tooltip';

/** "18.2k tokens · $0.12". Null where no agent has reported any. */
export function usageText(usage: Usage): string | null {
  if (!hasTokens(usage)) return null;
  const tokens = `${markPartial(shortNumber(freshTokens(usage)), usage.withoutTokens)} tokens`;
  return [tokens, costText(usage)].filter(Boolean).join(' · ');
}

interface Props {
  usage: Usage;
  /** What it counts, for the hover. */
  of: string;
  className?: string;
}

export function UsageFigure({ usage, of, className }: Props) {
  const text = usageText(usage);
  if (!text) return null;
  return (
    <Tooltip content={<Breakdown usage={usage} of={of} />}>
      <span className={className}>{text}</span>
    </Tooltip>
  );
}

function Breakdown({ usage, of }: Props) {
  const rows = {
    In: usage.input.toLocaleString('en'),
    Out: usage.output.toLocaleString('en'),
    'Read from the cache': usage.cached.toLocaleString('en'),
    Cost: costText(usage) ?? 'not reported',
  };
  return (
    <div className="flex flex-col gap-1 py-0.5">
      <p className="font-medium">{of}</p>
      <dl className="grid grid-cols-[1fr_auto] gap-x-6">
        {Object.entries(rows).map(([name, figure]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="text-right tabular-nums">{figure}</dd>
          </div>
        ))}
      </dl>
      {usageGaps(usage).map((gap) => (
        <p key={gap} className="text-muted">
          {gap}
        </p>
      ))}
    </div>
  );
}
