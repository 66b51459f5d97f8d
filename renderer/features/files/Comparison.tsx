import { useEffect, useEffectEvent, useState } from 'react';
import type { DiskFile } from '../../../shared/files';
import { ignoreRepeatedClicks } from '../../lib/single-click';
import { Button } from '../../ui/Button';
import { reportFailure } from '../../ui/toasts';
import { discard, diskText, edit, save, stopComparing, type FileId } from './buffers';
import type { KeptVersion } from './kept';
import { showFile } from './open';
import { SideBySide } from './SideBySide';

/** Compares the user's edits with a file that has changed on disk. */
export function DiskComparison({ disk, ...id }: FileId & { disk: DiskFile }) {
  const gone = disk.kind === 'missing';
  return (
    <SideBySide {...id} other={diskText(disk)} otherTitle={gone ? 'Deleted on disk' : 'On disk'} title="Yours">
      <Button variant="quiet" onClick={() => stopComparing(id)}>
        Not now
      </Button>
      <Button onClick={() => discard(id)}>Drop my edits</Button>
      <Button onClick={() => reportFailure(save(id, disk))}>{gone ? 'Save it again' : 'Overwrite with mine'}</Button>
    </SideBySide>
  );
}

/** Compares a kept version with the file. Give it the `key` of the version, which is read once and then holds still. */
export function KeptComparison({ kept, ...id }: FileId & { kept: KeptVersion }) {
  const [text, setText] = useState<string>();
  const close = () => showFile(id.sessionId, id.path);
  const read = useEffectEvent(() => {
    const reading = kept.read();
    reportFailure(reading);
    reading.then(setText, close);
  });
  useEffect(() => read(), []);
  if (text === undefined) return null;

  const { forget } = kept;
  const discardIt = () => {
    ignoreRepeatedClicks();
    if (forget) reportFailure(forget().then(close));
  };
  const take = () => {
    edit(id, text);
    // A save is kept until its lines are on disk again.
    if (kept.kind === 'left-draft') discardIt();
    else close();
  };
  return (
    <SideBySide {...id} other={text} otherTitle={kept.title} title="The file now">
      <Button variant="quiet" onClick={close}>
        Not now
      </Button>
      {forget && <Button onClick={discardIt}>Discard that version</Button>}
      <Button onClick={take}>Take all of it</Button>
    </SideBySide>
  );
}
