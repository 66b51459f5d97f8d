import { CircleCheck, CircleSlash, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChartStatus, NamedCheckout, ShownChart } from '../../../shared/memory';
import { count } from '../../../shared/words';
import { moment } from '../../lib/format';
import { Button } from '../../ui/Button';

interface Props {
  chart: ShownChart;
  status: ChartStatus;
  checkouts: NamedCheckout[];
  author: string;
  onRemove: () => void;
}

export function ChartDetail({ chart, status: { recalls, differing, replaced }, checkouts, author, onRemove }: Props) {
  return (
    <article aria-label="Chart" className="min-w-0 flex-1 overflow-y-auto p-5">
      <div className="flex max-w-180 flex-col gap-4 wrap-anywhere">
        <h2 dir="auto" className="text-lg font-semibold">
          {chart.question}
        </h2>
        {chart.details && (
          <p dir="auto" className="whitespace-pre-wrap [unicode-bidi:plaintext]">
            {chart.details}
          </p>
        )}
        <List title="Files">
          {chart.files.map((file) => (
            <li key={file} className="px-3 py-1.5 font-mono text-sm">
              {file}
            </li>
          ))}
        </List>
        <List title="Where it answers">
          {checkouts.map((checkout, at) => (
            <Freshness
              key={checkout.root}
              checkout={checkout}
              replaced={replaced.includes(at)}
              differing={differing[at]!.map((index) => chart.files[index]!)}
            />
          ))}
        </List>
        <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 [&_dt]:whitespace-nowrap [&_dt]:text-muted">
          <dt>Charted by</dt>
          <dd>
            <bdi>{author}</bdi>
          </dd>
          <dt>When</dt>
          <dd>{moment(Date.parse(chart.at))}</dd>
          <dt>Recalled</dt>
          <dd>{recalls > 0 ? count(recalls, 'time') : 'never'}</dd>
          <dt>Key</dt>
          <dd className="self-center font-mono text-sm">{chart.key}</dd>
        </dl>
        <Button icon={Trash2} className="self-start" onClick={onRemove}>
          Remove…
        </Button>
      </div>
    </article>
  );
}

function List({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section>
      <h3 className="mb-1.5 text-sm font-medium text-muted">{title}</h3>
      <ul aria-label={title} className="divide-y rounded-lg border">
        {children}
      </ul>
    </section>
  );
}

interface FreshnessProps {
  checkout: NamedCheckout;
  differing: string[];
  replaced: boolean;
}

function Freshness({ checkout: { root, name }, differing, replaced }: FreshnessProps) {
  const fresh = differing.length === 0 && !replaced;
  return (
    <li className="px-3 py-1.5">
      <div className="flex items-center gap-2">
        {fresh ? <CircleCheck className="text-added" /> : <CircleSlash className="text-attention" />}
        <span dir="auto" title={root} className="truncate">
          {name}
        </span>
        <span className="ml-auto shrink-0 text-sm text-muted">{fresh ? 'fresh' : replaced ? 'replaced' : 'stale'}</span>
      </div>
      {differing.map((file) => (
        <div key={file} className="pl-5.5 text-sm text-muted">
          <bdi className="font-mono">{file}</bdi> differs
        </div>
      ))}
    </li>
  );
}
