import { useQuery } from '@tanstack/react-query';
import type { Endpoint } from '../../../shared/memory';
import type { EditableSettings } from '../../../shared/settings';
import { api } from '../../engine/connection';
import { Checkbox, Field } from '../../ui/fields';
import { WhenLoaded } from '../../ui/WhenLoaded';

interface Props {
  value: EditableSettings['memory'];
  onChange: (value: EditableSettings['memory']) => void;
  /** The parts that the user has edited. */
  endpoint: Partial<Endpoint> | undefined;
  onEndpoint: (edited: Partial<Endpoint>) => void;
}

export function MemorySettings({ value, onChange, endpoint, onEndpoint }: Props) {
  const stored = useQuery({ queryKey: ['memory', 'endpoint'], queryFn: () => api.memory.endpoint() });
  return (
    <section aria-label="Memory settings" className="flex flex-col gap-3.5">
      <Checkbox
        label="Give agents the memory"
        checked={value.agents}
        onChange={(agents) => onChange({ ...value, agents })}
      >
        They can ask it and chart in it. This applies to agents started afterwards.
      </Checkbox>
      <Checkbox
        label="Recall by meaning with a local model"
        checked={value.localModel}
        onChange={(localModel) => onChange({ ...value, localModel })}
      >
        It is fetched from Hugging Face when the first chart is made, and runs on this machine.
      </Checkbox>
      <WhenLoaded result={stored} loading="Reading the endpoint…">
        {(saved) => <EndpointFields value={{ ...saved, ...endpoint }} hasKey={saved.hasKey} onChange={onEndpoint} />}
      </WhenLoaded>
    </section>
  );
}

interface FieldsProps {
  value: Endpoint;
  hasKey: boolean;
  onChange: (edited: Partial<Endpoint>) => void;
}

function EndpointFields({ value: { url, model }, hasKey, onChange }: FieldsProps) {
  return (
    <div className="flex flex-col gap-1.5">
      <div className="grid grid-cols-[3fr_2fr] gap-2">
        <Field label="Embeddings address" hint="optional">
          <input
            className="field"
            placeholder="http://localhost:11434/v1"
            spellCheck={false}
            value={url}
            onChange={(event) => onChange({ url: event.target.value })}
          />
        </Field>
        <Field label="Embeddings model">
          <input
            className="field"
            spellCheck={false}
            value={model}
            onChange={(event) => onChange({ model: event.target.value })}
          />
        </Field>
      </div>
      <p className="text-sm text-muted">
        An OpenAI-compatible endpoint takes the local model's place. Questions and charts are sent to it
        {hasKey && ', with the key that is in settings.json'}.
      </p>
    </div>
  );
}
