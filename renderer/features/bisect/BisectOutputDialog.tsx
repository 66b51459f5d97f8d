import type { Finding } from '../../../shared/bisect';
import { Dialog } from '../../ui/Dialog';
import { Output } from '../../ui/Output';

export function BisectOutputDialog({ finding: { check, cause, output } }: { finding: Finding }) {
  const description =
    cause === 'scratch'
      ? 'From the scratch folder, on files on which it once passed.'
      : 'From the earliest failure found.';
  return (
    <Dialog title={`Output of ${check}`} description={description}>
      <div className="overflow-hidden rounded-md border *:border-t-0">
        <Output name={check} text={output} empty="It printed nothing." />
      </div>
    </Dialog>
  );
}
