import { useLayoutEffect, useRef, useState } from 'react';

/** A prompt or a reply, as plain text, folded when it is long so that the diff stays in view. */
export function FoldedText({ label, text }: { label: string; text: string }) {
  const paragraph = useRef<HTMLParagraphElement>(null);
  const [unfolded, setUnfolded] = useState(false);
  const [cut, setCut] = useState(false);

  useLayoutEffect(() => {
    const element = paragraph.current!;
    const observer = new ResizeObserver(() => setCut(element.scrollHeight > element.clientHeight));
    observer.observe(element);
    return () => observer.disconnect();
  }, [text]);

  return (
    <section aria-label={label} className="flex gap-3">
      <h3 className="w-11 shrink-0 pt-px text-sm text-muted">{label}</h3>
      <div className="max-w-200 min-w-0">
        <p
          ref={paragraph}
          dir="auto"
          className={`whitespace-pre-wrap wrap-anywhere [unicode-bidi:plaintext] ${unfolded ? '' : 'line-clamp-5'}`}
        >
          {text}
        </p>
        {(cut || unfolded) && (
          <button type="button" className="text-sm text-accent hover:underline" onClick={() => setUnfolded(!unfolded)}>
            {unfolded ? 'Show less' : 'Show all'}
          </button>
        )}
      </div>
    </section>
  );
}
