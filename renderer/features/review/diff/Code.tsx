import { memo, useMemo, useState } from 'react';
import { BYTE_LABEL } from '../../../../shared/encodings';
import type { Hunk } from '../../../../shared/snapshots';
import { count } from '../../../../shared/words';
import { Revealed } from '../../../ui/Revealed';
import { readable, useTokens, type Token } from '../../syntax';
import { withoutEnding, type Side, type TextDiff } from '../../diffs';
import { compareLine, type Range } from './words';

const LONGEST_SHOWN = 2000;
const MARKS = { before: 'bg-removed-tint/22', after: 'bg-added-tint/22' };

interface Props {
  path: string;
  blob: string;
  diff: TextDiff;
  side: Side;
  line: number;
  hunk: Hunk | undefined;
}

/** The text of one line, with its syntax colours and its changed words. */
export const Code = memo(function Code({ path, blob, diff, side, line, hunk }: Props) {
  const [whole, setWhole] = useState(false);
  const tokens = useTokens(path, `${blob} ${diff.encodings.join()}`, diff[side], line);
  const compared = useMemo(() => hunk && compareLine(diff, hunk, side, line), [diff, hunk, side, line]);
  const raw = diff[side][line]!;
  const text = withoutEnding(raw);
  const shown = whole ? text : text.slice(0, LONGEST_SHOWN);
  const ending = hunk && endingNote(raw, compared?.twin);
  return (
    <code className="min-w-0 flex-1 pr-2 whitespace-pre-wrap wrap-anywhere [tab-size:4]">
      {piecesOf(shown, tokens ?? [], compared?.marks ?? []).map(({ start, end, colour, marked }) => {
        const Tag = marked ? 'mark' : 'span';
        return (
          <Tag
            key={start}
            className={marked ? `py-px text-inherit ${MARKS[side]}` : undefined}
            style={{ color: colour && readable(colour) }}
          >
            <Revealed opensFile={line === 0 && start === 0 && !marked}>{shown.slice(start, end)}</Revealed>
          </Tag>
        );
      })}
      {shown.length < text.length && (
        <button type="button" className="ml-2 font-sans text-accent hover:underline" onClick={() => setWhole(true)}>
          Show {count(text.length - shown.length, 'more character')}
        </button>
      )}
      {ending && <span className="ml-2 font-sans text-xs whitespace-nowrap text-muted select-none">{ending}</span>}
    </code>
  );
});

/** Names a line's ending. Otherwise a line whose ending alone has changed would look the same on both sides. */
function endingNote(line: string, twin: string | undefined): string | undefined {
  if (!line.endsWith('\n')) return 'no newline at the end';
  if (!twin?.endsWith('\n') || line.endsWith('\r\n') === twin.endsWith('\r\n')) return undefined;
  return line.endsWith('\r\n') ? 'CRLF' : 'LF';
}

/** Cuts a line wherever its colour or its marking changes, but never within the label of a byte. */
function piecesOf(text: string, tokens: Token[], marks: Range[]) {
  let reached = 0;
  const ends = tokens.map(({ length }) => (reached += length));
  const labels = [...text.matchAll(BYTE_LABEL)];
  const inLabel = (cut: number) => labels.some(({ 0: label, index }) => cut > index && cut < index + label.length);
  const cuts = [...new Set([0, ...ends, ...marks.flat()])]
    .filter((cut) => cut < text.length && !inLabel(cut))
    .sort((a, b) => a - b);
  return cuts.map((start, index) => ({
    start,
    end: cuts[index + 1] ?? text.length,
    colour: tokens[ends.findIndex((end) => end > start)]?.colour,
    marked: marks.some(([from, to]) => start >= from && start < to),
  }));
}
