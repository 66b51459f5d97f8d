import { codePointName } from '../text/format';

/**
 * Controls, direction marks, spaces of no width, and tag letters, in which a model reads text that a person cannot see.
 * Joiners and variation selectors are not among them, since emoji and several scripts are spelt with those.
 */
const UNSEEN = /((?!\t|\r?\n)[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\u00ad\u200b\u2060-\u2064\ufeff\u{e0001}-\u{e007f}])/u;

/** Code or a path, with a label on each character that would draw nothing or reorder the rest. A copy is exact. */
export function Revealed({ children }: { children: string }) {
  return children.split(UNSEEN).map((part, index) =>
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
