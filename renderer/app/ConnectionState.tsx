import { CircleAlert, KeyRound, RefreshCw, Unplug } from 'lucide-react';
import { useEngine } from '../engine/connection';
import { Button } from '../ui/Button';
import { EmptyState } from '../ui/EmptyState';
import { Loading } from '../ui/Loading';

/** Says why the engine cannot be reached, and what brings it back. */
export function ConnectionState() {
  const status = useEngine((engine) => engine.status);
  const fault = useEngine((engine) => engine.fault);
  const reload = <Button onClick={() => location.reload()}>Reload</Button>;
  if (status === 'refused') {
    return (
      <EmptyState icon={KeyRound} title="This page has no valid key">
        Open the full address that <code>turnwise</code> last printed.
      </EmptyState>
    );
  }
  if (status === 'failed') {
    return (
      <EmptyState icon={CircleAlert} title="This page has run into an error" actions={reload}>
        Your agents keep running. {fault}
      </EmptyState>
    );
  }
  if (status === 'mismatched') {
    return (
      <EmptyState icon={RefreshCw} title="The engine is of another version" actions={reload}>
        Reload to get its page. If this message stays, run <code>turnwise stop</code> and start Turnwise again.
      </EmptyState>
    );
  }
  if (status === 'lost') {
    return (
      <EmptyState icon={Unplug} title="The engine is not answering" actions={<Loading>Reconnecting…</Loading>}>
        Your sessions and turns are saved. If the engine has stopped, run <code>turnwise serve</code>. If you reach it
        through a tunnel, check that too.
      </EmptyState>
    );
  }
  return <Loading fill>Connecting…</Loading>;
}
