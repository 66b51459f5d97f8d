import { useQuery } from '@tanstack/react-query';
import { chunkQuery } from '../../lib/chunks';
import { PlainText } from '../../ui/FoldedText';

const query = chunkQuery('markdown', async () => (await import('./Rendered')).Rendered);

/** The parser takes seconds for a much longer text. */
const LONGEST = 50_000;

/** What an agent wrote. Paths of the session's files in it open. Without the parser, it is shown as plain text. */
export function Markdown({ sessionId, text }: { sessionId: string; text: string }) {
  const { data: Rendered } = useQuery(query);
  return Rendered && text.length <= LONGEST ? (
    <Rendered sessionId={sessionId} text={text} />
  ) : (
    <PlainText text={text} />
  );
}
