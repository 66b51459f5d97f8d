import { RotateCw, Smartphone, X } from 'lucide-react';
import { useState, type FormEvent } from 'react';
import type { Session } from '../../../shared/workspace';
import { IconButton } from '../../ui/Button';
import { isServing } from './actions';
import { AppFrame } from './AppFrame';
import { changePreview, showPreview, usePreview } from './preview-state';

/** Takes a whole address, one without its scheme, a port, or a path on the present server. */
function addressOf(typed: string, present: string | undefined) {
  const whole = /^:?\d+(\/|$)/.test(typed)
    ? `http://localhost:${typed.replace(':', '')}`
    : /^(\w+:\/\/|\/)/.test(typed)
      ? typed
      : `http://${typed}`;
  return URL.canParse(whole, present) ? new URL(whole, present).href : typed;
}

export function PreviewPane({ session }: { session: Session }) {
  const { open, phone = false, address } = usePreview(session.id);
  const [typed, setTyped] = useState<string>();
  const [loads, setLoads] = useState(0);
  if (!open) return null;
  const url = address ?? session.listening[0]?.url;
  const go = (event: FormEvent) => {
    event.preventDefault();
    if (typed !== undefined)
      changePreview(session.id, { address: typed.trim() ? addressOf(typed.trim(), url) : undefined });
    setTyped(undefined);
    setLoads(loads + 1);
  };
  return (
    <section aria-label="Preview" className="flex w-1/2 min-w-0 shrink-0 flex-col border-l">
      <form className="flex h-9 shrink-0 items-center gap-1 border-b bg-panel px-1.5" onSubmit={go}>
        <IconButton icon={RotateCw} label="Reload" onClick={() => setLoads(loads + 1)} />
        <input
          aria-label="Address"
          spellCheck={false}
          placeholder="localhost:3000"
          className="field h-6.5 min-w-0 flex-1 py-0! font-mono text-sm"
          value={typed ?? url ?? ''}
          onChange={(event) => setTyped(event.target.value)}
        />
        <IconButton
          icon={Smartphone}
          label="Phone width"
          aria-pressed={phone}
          onClick={() => changePreview(session.id, { phone: !phone })}
        />
        <IconButton icon={X} label="Close the preview" onClick={() => showPreview(session, false)} />
      </form>
      <div className="flex min-h-0 flex-1 justify-center bg-raised">
        {url ? (
          <AppFrame
            key={`${url} ${loads}`}
            url={url}
            title="The running app"
            className={phone ? 'max-w-[390px]' : ''}
          />
        ) : (
          <p role="status" className="m-auto p-4 text-center text-muted">
            {isServing(session) ? 'Waiting for the server to listen…' : 'Nothing in this session listens on a port.'}
          </p>
        )}
      </div>
    </section>
  );
}
