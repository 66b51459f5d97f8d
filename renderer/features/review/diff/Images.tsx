import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { FileChange } from '../../../../shared/snapshots';
import { api } from '../../../engine/connection';
import { byteSize } from '../../../lib/format';
import { WhenLoaded } from '../../../ui/WhenLoaded';
import { useDiffContext } from '../store/diff-context';

/** The media type of a file that the page can draw. */
export function imageType({ path, before, after }: FileChange): string | undefined {
  const extension = /\.(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i.exec(path)?.[1]?.toLowerCase();
  if (!extension || [before, after].some((version) => version?.mode === '120000')) return undefined;
  return `image/${{ jpg: 'jpeg', ico: 'x-icon', svg: 'svg+xml' }[extension] ?? extension}`;
}

export function Images({ change: { before, after }, type }: { change: FileChange; type: string }) {
  return (
    <div className="flex divide-x not-last:border-b">
      {before && <Version key={`before ${before.blob}`} label="Before" blob={before.blob} type={type} />}
      {after && <Version key={`after ${after.blob}`} label="After" blob={after.blob} type={type} />}
    </div>
  );
}

function Version({ label, blob, type }: { label: string; blob: string; type: string }) {
  const { sessionId } = useDiffContext();
  const image = useQuery({
    queryKey: ['snapshots', 'image', sessionId, blob],
    queryFn: () => api.snapshots.image({ sessionId, blob }),
  });
  const [size, setSize] = useState<string>();
  const [broken, setBroken] = useState(false);
  const data = image.status === 'success' ? image.data : null;
  const bytes =
    data && byteSize(Math.floor((data.slice(0, -2).length + data.slice(-2).replaceAll('=', '').length) * 0.75));
  return (
    <figure className="flex min-w-0 flex-1 flex-col items-center gap-2 p-3">
      <div className="flex min-h-16 max-w-full flex-1 items-center text-center text-muted">
        <WhenLoaded result={image} loading="Reading the image…">
          {(base64) => {
            if (base64 === null) return 'Too large to show.';
            if (broken) return 'Not an image that can be drawn.';
            return (
              // As an image, an SVG runs no script and loads nothing.
              <img
                alt={label}
                src={`data:${type};base64,${base64}`}
                className="max-h-80 min-w-0 bg-[repeating-conic-gradient(var(--color-active)_0_25%,transparent_0_50%)] bg-size-[16px_16px] object-contain ring ring-line"
                onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
                onError={() => setBroken(true)}
              />
            );
          }}
        </WhenLoaded>
      </div>
      <figcaption className="text-sm text-muted">{[label, size, bytes].filter(Boolean).join(' · ')}</figcaption>
    </figure>
  );
}
