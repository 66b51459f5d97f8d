import { RotateCw, Smartphone, X } from 'lucide-react';
import { useState, type FormEvent } from 'react';
import type { Session } from '../../../shared/workspace';
import { IconButton } from '../../ui/Button';
import { isServing } from './actions';
import { addressOf, onOwnHost, portAt, useAppAddress } from './app-address';
import { AppFrame } from './AppFrame';
import { changePreview, showPreview, usePreview } from './preview-state';

export function PreviewPane({ session }: { session: Session }) {
  const { open, phone = false, address } = usePreview(session.id);
  const [typed, setTyped] = useState<string>();
  const [loads, setLoads] = useState(0);
  const { listening } = session;
  const found = useAppAddress(open && !address ? listening : []);
  if (!open) return null;
  const url = address ? onOwnHost(address, listening) : found;
  const shown = url ? portAt(url, listening) : undefined;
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
        {listening.length > 1 && (
          <select
            aria-label="Port"
            className="field h-6.5 w-auto! shrink-0 py-0! font-mono text-sm"
            value={shown?.url ?? ''}
            onChange={(event) => (setTyped(undefined), changePreview(session.id, { address: event.target.value }))}
          >
            {!shown && <option value="">Port</option>}
            {listening.map(({ port, url: address }) => (
              <option key={port} value={address}>
                :{port}
              </option>
            ))}
          </select>
        )}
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
            key={`${url} ${loads} ${shown?.port}`}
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
