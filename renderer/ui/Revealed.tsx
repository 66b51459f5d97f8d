import { codePointName } from '../../shared/words';
import { splitUnseen } from '../lib/unseen';

interface Props {
  children: string;
  /** A byte order mark is at home there. */
  opensFile?: boolean;
}

/** Code or a path, with a label on each character that would draw nothing or reorder the rest. A copy is exact. */
export function Revealed({ children, opensFile }: Props) {
  return splitUnseen(children, opensFile).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      // A box of its own ends the reach of a direction mark.
      <span
        key={index}
        data-unseen={codePointName(part)}
        className="mx-px inline-block rounded-sm bg-attention px-0.5 text-[0px]/0 text-background before:text-xs/4 before:content-[attr(data-unseen)]"
      >
        {part}
      </span>
    ),
  );
}
