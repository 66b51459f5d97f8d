import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';

export function PlainText({ text }: { text: string }) {
  return (
    <p dir="auto" className="whitespace-pre-wrap wrap-anywhere [unicode-bidi:plaintext]">
      {text}
    </p>
  );
}

/** A part of a turn, under its name. */
export function Labelled({ label, children }: { label: string; children: ReactNode }) {
  return (
    <section aria-label={label} className="flex gap-3">
      <h3 className="w-11 shrink-0 pt-px text-sm text-muted">{label}</h3>
      <div className="max-w-200 min-w-0 flex-1">{children}</div>
    </section>
  );
}

/** A prompt or a reply, folded when it is long so that the diff stays in view. */
export function FoldedText({ children }: { children: ReactNode }) {
  const frame = useRef<HTMLDivElement>(null);
  const [unfolded, setUnfolded] = useState(false);
  const [cut, setCut] = useState(false);

  useLayoutEffect(() => {
    const element = frame.current!;
    const observer = new ResizeObserver(() => setCut(element.scrollHeight > element.clientHeight));
    observer.observe(element.firstElementChild!);
    return () => observer.disconnect();
  }, []);

  return (
    <>
      <div
        ref={frame}
        className={unfolded ? '' : `max-h-[7lh] overflow-hidden ${cut ? 'mask-b-from-75%' : ''}`}
        // The keyboard must not reach a link that is out of sight.
        onScroll={() => setUnfolded(true)}
      >
        <div>{children}</div>
      </div>
      {(cut || unfolded) && (
        <button type="button" className="text-sm text-accent hover:underline" onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? 'Show less' : 'Show all'}
        </button>
      )}
    </>
  );
}
