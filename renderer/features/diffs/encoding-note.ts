import { ENCODINGS } from '../../../shared/encodings';
import type { Diff } from './read-diff';

const nameOf = (encoding: string) => ENCODINGS[encoding] ?? encoding;

/** What a reader must know of how a file was read. Empty for plain UTF-8. */
export function encodingNote(diff: Diff): string {
  const { declared } = diff;
  const source = declared?.by === 'attribute' ? '.gitattributes names' : 'You picked';
  const unknown = declared && !declared.known && `${source} “${declared.name}”, an encoding that Turnwise cannot read.`;
  if (diff.kind !== 'text') return unknown || '';
  const [old = '', now] = diff.encodings.map(nameOf);
  const sentences = [
    unknown,
    now ? `The encoding changes from ${old} to ${now}.` : diff.encodings[0] !== 'utf-8' && `Read as ${old}.`,
    diff.labelled && `The labelled bytes are not ${now ? 'text in these' : old}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
