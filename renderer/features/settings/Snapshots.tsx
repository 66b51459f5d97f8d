import type { SnapshotSettings } from '../../../shared/settings';
import { NumberInput, SettingRow } from './fields';
import type { SectionProps } from './General';
import { StoreSizes } from './StoreSizes';

const FIELDS: { key: keyof SnapshotSettings; label: string; unit: string; hint: string }[] = [
  {
    key: 'maxFileMegabytes',
    label: 'File size limit',
    unit: 'MB',
    hint: 'Larger files are in no snapshot, and restores leave them alone.',
  },
  {
    key: 'retentionDays',
    label: 'Keep closed sessions for',
    unit: 'days',
    hint: 'Then their snapshots expire, unless they are pinned.',
  },
  {
    key: 'quotaGigabytes',
    label: 'Quota for each project',
    unit: 'GB',
    hint: 'Past it, Turnwise warns you. It deletes nothing early by itself.',
  },
];

export function Snapshots({ value, onChange }: SectionProps) {
  return (
    <>
      {FIELDS.map(({ key, label, unit, hint }) => (
        <SettingRow key={key} label={label} hint={hint}>
          <NumberInput unit={unit} value={value[key]} onChange={(number) => onChange({ [key]: number })} />
        </SettingRow>
      ))}
      <StoreSizes />
    </>
  );
}
