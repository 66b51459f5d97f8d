import { lazy, Suspense } from 'react';
import { PlainText } from '../../ui/FoldedText';

const Rendered = lazy(async () => ({ default: (await import('./Rendered')).Rendered }));

/** The parser takes seconds for a much longer text. */
const LONGEST = 50_000;

/** What an agent wrote. Paths of the session's files in it open. */
export function Markdown({ sessionId, text }: { sessionId: string; text: string }) {
  const plain = <PlainText text={text} />;
  if (text.length > LONGEST) return plain;
  return (
    <Suspense fallback={plain}>
      <Rendered sessionId={sessionId} text={text} />
    </Suspense>
  );
}
