import { Revealed } from '../../ui/Revealed';

const MOST_COLUMNS = 500;

const STYLES = {
  removed: { sign: '−', surface: 'bg-removed-tint/11', ink: 'text-removed' },
  added: { sign: '+', surface: 'bg-added-tint/11', ink: 'text-added' },
  unchanged: { sign: '', surface: 'text-muted', ink: '' },
};

/** One line of a small diff. A long one is cut. */
export function DiffLine({ kind, text, opensFile }: { kind: keyof typeof STYLES; text: string; opensFile: boolean }) {
  const { sign, surface, ink } = STYLES[kind];
  return (
    <div className={`flex min-h-5 pr-2 font-mono text-sm/5 ${surface}`}>
      <span className={`w-6 shrink-0 text-center select-none ${ink}`}>{sign}</span>
      <span className="min-w-0 whitespace-pre-wrap wrap-anywhere">
        <Revealed opensFile={opensFile}>{text.slice(0, MOST_COLUMNS)}</Revealed>
        {text.length > MOST_COLUMNS && '…'}
      </span>
    </div>
  );
}
