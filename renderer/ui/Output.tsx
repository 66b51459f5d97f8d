import { useLayoutEffect, useRef } from 'react';

/** Shows the end of the text, where a failure is told, and follows it until the user scrolls away. */
export function Output({ name, text, empty }: { name: string; text: string; empty: string }) {
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (text && following.current) box.current!.scrollTop = box.current!.scrollHeight;
  }, [text]);
  return (
    <pre
      ref={box}
      role="log"
      aria-live="off"
      aria-label={`Output of ${name}`}
      tabIndex={0}
      dir="ltr"
      className="max-h-56 overflow-y-auto border-t bg-panel px-3 py-2 font-mono text-sm whitespace-pre-wrap wrap-anywhere"
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < 8;
      }}
    >
      {text.trimEnd() || <span className="font-sans text-muted italic">{empty}</span>}
    </pre>
  );
}
