import type { Turn } from '../../../shared/turns';
import { count } from '../../../shared/words';
import { Picker } from '../../ui/Picker';
import type { Marks } from '../checks';
import { turnText } from './labels';
import { TurnRow } from './TurnRow';

interface Props {
  turns: Turn[];
  marks: Marks;
  /** The number of the turn that is chosen at first. */
  startAt: number;
  onPick: (n: number) => void;
}

export function TurnPicker({ turns, marks, startAt, onPick }: Props) {
  const index = turns.findIndex(({ n }) => n === startAt);
  return (
    <Picker
      label="Turns"
      placeholder={`Filter ${count(turns.at(-1)?.n ?? 0, 'turn')} by prompt, reply or file`}
      items={turns}
      startAt={Math.max(0, index)}
      textOf={turnText}
      onPick={({ n }) => onPick(n)}
    >
      {(turn) => <TurnRow turn={turn} marks={marks.get(turn.n)} />}
    </Picker>
  );
}
