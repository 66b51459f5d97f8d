import type { CheckEdit } from '../../../shared/checks';
import { changedTestsOf, iconsOf, type TurnMarks } from './marks';
import { CHECK_STYLES, styleOfResult, type StatusStyle } from './status-styles';

function StatusStyleIcon({
  look: { icon: Icon, ink, text },
  className = '',
}: {
  look: StatusStyle;
  className?: string;
}) {
  const spin = Icon === CHECK_STYLES.running.icon ? 'animate-spin' : '';
  return <Icon role="img" aria-label={text} strokeWidth={2.5} className={`${ink} ${spin} ${className}`} />;
}

export function MarkIcons({ marks }: { marks: TurnMarks | undefined }) {
  return iconsOf(marks).map((look) => <StatusStyleIcon key={look.text} look={look} className="size-3" />);
}

const EDITS_ON_HOVER = 4;

const editText = ({ path, text }: CheckEdit) => (text.includes(path) ? text : `${path}: ${text}`);

/** A turn's results and flags, a line each. */
export function MarkList({ marks }: { marks: TurnMarks }) {
  const { status, results, missing, edits } = marks;
  const changedTests = changedTestsOf(marks);
  const more = edits.length - EDITS_ON_HOVER;
  const lines: [StatusStyle, string][] = [
    ...results.map(({ name, outcome, notFound }): [StatusStyle, string] =>
      status === 'stale'
        ? [CHECK_STYLES.stale, `${name} is stale: it ${CHECK_STYLES[outcome].text} before the latest changes`]
        : [styleOfResult({ outcome, notFound }), `${name} ${styleOfResult({ outcome, notFound }).text}`],
    ),
    ...missing.map((name): [StatusStyle, string] => [CHECK_STYLES.unchecked, `${name} did not run`]),
    ...edits.slice(0, EDITS_ON_HOVER).map((edit): [StatusStyle, string] => [CHECK_STYLES.edited, editText(edit)]),
  ];
  if (changedTests) lines.unshift([CHECK_STYLES[changedTests], `This work ${CHECK_STYLES[changedTests].text}`]);
  if (status === 'running') lines.unshift([CHECK_STYLES.running, 'The checks are running']);
  return (
    <div className="mt-0.5 border-t pt-1.5">
      {lines.map(([look, text], index) => (
        <p key={index} className="flex gap-1.5">
          <StatusStyleIcon look={look} className="mt-[3px] size-3" />
          {text}
        </p>
      ))}
      {more > 0 && <p className="text-muted">and {more} more</p>}
    </div>
  );
}
