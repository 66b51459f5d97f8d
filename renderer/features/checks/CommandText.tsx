import { codePointName } from '../../../shared/words';

/** Whatever draws nothing, passes for a space, or reorders its neighbours. U+2800 is the blank of braille. */
const HIDDEN = /((?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

const NAMES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export const hasHidden = (text: string) => HIDDEN.test(text);

/** A command as the shell will read it: whole, in the order of its characters, and with none of them hidden. */
export function CommandText({ children, className = '' }: { children: string; className?: string }) {
  return (
    <code
      dir="ltr"
      className={`text-sm whitespace-break-spaces wrap-anywhere [unicode-bidi:isolate-override] ${className}`}
    >
      {children.split(HIDDEN).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <mark key={index} className="mx-px rounded-sm bg-attention px-0.5 text-xs text-background">
            {NAMES[part] ?? codePointName(part)}
          </mark>
        ),
      )}
    </code>
  );
}
