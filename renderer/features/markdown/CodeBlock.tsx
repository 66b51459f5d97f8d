import { useMemo } from 'react';
import { Revealed } from '../../ui/Revealed';
import { readable, useTokens } from '../syntax';

interface Props {
  language: string;
  text: string;
}

export function CodeBlock({ language, text }: Props) {
  const lines = useMemo(() => text.match(/[^\n]*\n|[^\n]+/g) ?? [], [text]);
  return (
    <pre dir="ltr" className="rounded-md border bg-panel px-2.5 py-1.5 font-mono text-sm whitespace-pre-wrap">
      {lines.map((_, line) => (
        <CodeLine key={line} {...{ language, text, lines, line }} />
      ))}
    </pre>
  );
}

function CodeLine({ language, text, lines, line }: Props & { lines: string[]; line: number }) {
  const tokens = useTokens(language, text, lines, line) ?? [];
  const starts = tokens.reduce((all, { length }) => (all.push(all.at(-1)! + length), all), [0]);
  return starts.map((start, index) => {
    const colour = tokens[index]?.colour;
    return (
      <span key={index} style={{ color: colour && readable(colour) }}>
        <Revealed>{lines[line]!.slice(start, starts[index + 1])}</Revealed>
      </span>
    );
  });
}
