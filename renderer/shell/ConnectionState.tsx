import { KeyRound, Unplug } from 'lucide-react';
import { useEngine } from '../engine/connection';
import { EmptyState } from '../ui/EmptyState';
import { Loading } from '../ui/Loading';

/** Says why the engine cannot be reached, and what brings it back. */
export function ConnectionState() {
  const status = useEngine((engine) => engine.status);
  if (status === 'refused') {
    return (
      <EmptyState icon={KeyRound} title="This page has no valid key">
        The key changes each time the engine starts. Open the full address that <code>turnwise</code> last printed.
      </EmptyState>
    );
  }
  if (status === 'lost') {
    return (
      <EmptyState icon={Unplug} title="The engine is not answering" actions={<Loading>Reconnecting…</Loading>}>
        Your sessions and turns are saved. If the engine has stopped, start Turnwise again.
      </EmptyState>
    );
  }
  return <Loading fill>Connecting…</Loading>;
}
