import type { CheckEdit } from '../../../shared/checks';
import { iconsOf, type TurnMarks } from './marks';
import { LOOKS, type Look } from './status-styles';

function LookIcon({ look: { icon: Icon, ink, text }, className = '' }: { look: Look; className?: string }) {
  const spin = Icon === LOOKS.running.icon ? 'animate-spin' : '';
  return <Icon role="img" aria-label={text} strokeWidth={2.5} className={`${ink} ${spin} ${className}`} />;
}

export function MarkIcons({ marks }: { marks: TurnMarks | undefined }) {
  return iconsOf(marks).map((look) => <LookIcon key={look.text} look={look} className="size-3" />);
}

const EDITS_ON_HOVER = 4;

const editText = ({ path, text }: CheckEdit) => (text.includes(path) ? text : `${path}: ${text}`);

/** A turn's results and flags, a line each. */
export function MarkList({ marks: { status, results, missing, edits } }: { marks: TurnMarks }) {
  const more = edits.length - EDITS_ON_HOVER;
  const lines: [Look, string][] = [
    ...results.map(({ name, outcome }): [Look, string] =>
      status === 'stale'
        ? [LOOKS.stale, `${name} is stale: it ${LOOKS[outcome].text} before the latest changes`]
        : [LOOKS[outcome], `${name} ${LOOKS[outcome].text}`],
    ),
    ...missing.map((name): [Look, string] => [LOOKS.unchecked, `${name} did not run`]),
    ...edits.slice(0, EDITS_ON_HOVER).map((edit): [Look, string] => [LOOKS.edited, editText(edit)]),
  ];
  if (status === 'running') lines.unshift([LOOKS.running, 'The checks are running']);
  return (
    <div className="mt-0.5 border-t pt-1.5">
      {lines.map(([look, text], index) => (
        <p key={index} className="flex gap-1.5">
          <LookIcon look={look} className="mt-[3px] size-3" />
          {text}
        </p>
      ))}
      {more > 0 && <p className="text-muted">and {more} more</p>}
    </div>
  );
}
