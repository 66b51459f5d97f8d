import type { Session } from '../../../shared/workspace';

/** Links to the first `most` ports on which the session's processes listen. */
export function PortLinks({
  session: { listening },
  most,
  className = '',
}: {
  session: Session;
  most: number;
  className?: string;
}) {
  if (listening.length === 0) return null;
  return (
    <div className={`flex shrink-0 gap-2 font-mono text-sm ${className}`}>
      {listening.slice(0, most).map(({ port, url }) => (
        <a
          key={port}
          href={url}
          target="_blank"
          rel="noreferrer"
          title={`Open ${url}`}
          className="text-accent hover:underline"
        >
          :{port}
        </a>
      ))}
    </div>
  );
}
