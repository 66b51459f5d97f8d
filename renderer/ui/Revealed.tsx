import { BYTE_LABEL } from '../../shared/encodings';
import { codePointName } from '../../shared/words';
import { splitUnseen } from '../lib/unseen';

interface Props {
  children: string;
  /** A byte order mark is at home there. */
  opensFile?: boolean;
}

/** Code or a path, with a label on each byte that could not be read, and on each character that cannot be seen. */
export function Revealed({ children, opensFile }: Props) {
  return children.split(BYTE_LABEL).map((part, index) =>
    index % 2 === 0 ? (
      <Characters key={index} opensFile={opensFile && index === 0}>
        {part}
      </Characters>
    ) : (
      <span
        key={index}
        data-byte
        title="This byte is not text in the file’s encoding. You can pick another on its card in the review desk."
        className="mx-px inline-block rounded-sm bg-attention px-0.5 text-xs/4 text-background"
      >
        {part}
      </span>
    ),
  );
}

/** Labels each character that would draw nothing or reorder the rest. A copy is exact. */
function Characters({ children, opensFile }: Props) {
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
