import { isOpen, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { ignoreRepeatedClicks } from '../../lib/single-click';
import { useView } from '../../state/navigation';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import { copyText } from '../../ui/clipboard';
import { reportFailure, showSuccess } from '../../ui/toasts';
import { showKeptVersion, useOpenFiles } from './open';

async function copySave(sessionId: string, id: string) {
  if (await copyText(await api.files.readSave({ sessionId, id }))) showSuccess('Copied your version.');
}

/** Stands in every view of a session until the user has dealt with each save that was overwritten. */
export function OverwrittenNotice({ session }: { session: Session }) {
  const compared = useOpenFiles((openFiles) => openFiles[session.id]?.kept);
  const inFiles = useView(session) === 'files';
  const [first, ...rest] = session.overwritten;
  if (!first || (inFiles && session.overwritten.some(({ id }) => id === compared))) return null;
  const compare = () => {
    ignoreRepeatedClicks();
    showKeptVersion(session.id, first.path, first.id);
  };
  const action = isOpen(session) ? (
    <Button onClick={compare}>Compare with your save</Button>
  ) : (
    <Button onClick={() => reportFailure(copySave(session.id, first.id))}>Copy your version</Button>
  );
  return (
    <Banner tone="attention" actions={action}>
      What you saved in <bdi className="font-medium">{first.path}</bdi> during {first.turn} was overwritten. Your
      version is kept{rest.length > 0 && `, with ${rest.length} more`}.
      {!isOpen(session) && !session.expired && ' Resume the session to compare.'}
    </Banner>
  );
}
