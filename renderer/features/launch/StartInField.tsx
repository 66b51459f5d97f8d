import { useQuery } from '@tanstack/react-query';
import { api } from '../../engine/connection';
import { Field } from '../../ui/fields';

interface Props {
  projectId: string;
  value: string;
  onChange: (folder: string) => void;
}

/** The packages of a monorepo. Any other project has no use for the field. */
export function StartInField({ projectId, value, onChange }: Props) {
  const { data: packages } = useQuery({
    queryKey: ['projects', 'packages', projectId],
    queryFn: () => api.projects.packages({ projectId }),
  });
  if (!packages?.length && !value) return null;
  return (
    <Field label="Start in">
      <select className="field truncate" value={value} onChange={(event) => onChange(event.target.value)}>
        {[...new Set(['', ...(packages ?? []), value])].map((folder) => (
          <option key={folder} value={folder}>
            {folder || 'The repository’s root'}
          </option>
        ))}
      </select>
    </Field>
  );
}
