import { Redo2 } from 'lucide-react';
import type { Restore } from '../../../shared/turns';
import type { Session } from '../../../shared/workspace';
import { moment } from '../../lib/format';
import { Button } from '../../ui/Button';
import { canRestore, previewRestore } from '../restore';
import { DetailHeader } from './DetailHeader';

export function RestoreDetail({ session, restore }: { session: Session; restore: Restore }) {
  return (
    <DetailHeader
      title={`Restore ${restore.n} · ${restore.title}`}
      facts={[moment(restore.at), restore.reversed && 'reversed by a later Oops']}
      actions={
        canRestore(session) &&
        !restore.reversed && (
          <Button
            variant="primary"
            icon={Redo2}
            onClick={() => previewRestore(session, { kind: 'oops', restore: restore.n })}
          >
            Reverse this restore…
          </Button>
        )
      }
    />
  );
}
