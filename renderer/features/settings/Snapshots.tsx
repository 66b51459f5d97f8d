import { SNAPSHOT_SETTINGS } from '../../../shared/settings';
import { DeclaredFields, type SectionProps } from './DeclaredFields';
import { StoreSizes } from './StoreSizes';

export function Snapshots(props: SectionProps) {
  return (
    <>
      <DeclaredFields table={SNAPSHOT_SETTINGS} {...props} />
      <StoreSizes />
    </>
  );
}
