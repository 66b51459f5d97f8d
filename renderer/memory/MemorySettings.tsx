import { Checkbox } from '../ui/fields';

interface Props {
  agents: boolean;
  onAgents: (on: boolean) => void;
}

export function MemorySettings({ agents, onAgents }: Props) {
  return (
    <section aria-label="Memory settings" className="flex flex-col gap-3.5 border-b pb-4">
      <Checkbox label="Give agents the memory" checked={agents} onChange={onAgents}>
        They can ask it and chart in it. This applies to agents started afterwards.
      </Checkbox>
    </section>
  );
}
