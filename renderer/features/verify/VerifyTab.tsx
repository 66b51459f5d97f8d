import type { Session } from '../../../shared/workspace';
import { useViewFocus } from '../../state/useViewFocus';
import { VIEW_FOCUS } from '../../ui/focus';
import { ChecksCard, SelfCheckCard } from '../checks';
import { GoalCard } from '../goals';
import { ReviewCard } from '../reviewer';

export function VerifyTab({ session }: { session: Session }) {
  useViewFocus();
  return (
    <section
      aria-label="Verify"
      tabIndex={0}
      className="h-full overflow-y-auto outline-none [scrollbar-gutter:stable]"
      {...VIEW_FOCUS}
    >
      <div className="mx-auto flex max-w-220 flex-col gap-3.5 py-4 pr-2.5 pl-5">
        <SelfCheckCard session={session} />
        <ChecksCard session={session} />
        <GoalCard session={session} />
        <ReviewCard session={session} />
      </div>
    </section>
  );
}
