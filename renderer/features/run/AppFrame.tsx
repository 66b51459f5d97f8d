import { useQuery } from '@tanstack/react-query';
import { isFrameable, ONLY_LOOPBACK } from '../../../shared/run';
import { Loading } from '../../ui/Loading';
import { framingQuery } from './app-address';

/** It may not navigate the window. Its origin is never the app's, whose page lets nothing frame it. */
const SANDBOX = 'allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads';

/** The page at `url`, or why it cannot be shown. */
export function AppFrame({ url, title, className = '' }: { url: string; title: string; className?: string }) {
  const framing = useQuery(framingQuery(url));
  const { data } = framing;
  const reason = isFrameable(url)
    ? (framing.error?.message ?? (data && 'reason' in data && data.reason))
    : ONLY_LOOPBACK;
  if (reason) {
    return (
      <div role="status" className="m-auto flex flex-col items-center gap-2 p-4 text-center text-muted wrap-anywhere">
        <p>{reason}</p>
        {data?.status !== 'unreachable' && /^https?:/.test(url) && (
          <a href={url} target="_blank" rel="noreferrer" className="text-accent underline">
            Open it in your browser
          </a>
        )}
      </div>
    );
  }
  if (!data) return <Loading fill>Waiting for the page…</Loading>;
  return (
    <iframe
      title={title}
      src={url}
      sandbox={SANDBOX}
      referrerPolicy="no-referrer"
      className={`size-full bg-[#fff] scheme-light ${className}`}
    />
  );
}
