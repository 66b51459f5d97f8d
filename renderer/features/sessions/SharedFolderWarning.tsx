import type { Session } from '../../../shared/workspace';
import { Note } from '../../ui/Note';

export function SharedFolderWarning({ other }: { other: Session }) {
  return (
    <Note tone="attention">
      “<bdi>{other.name}</bdi>” already runs in this folder. When both work at once, each one’s turns will also hold the
      other’s changes.
    </Note>
  );
}
