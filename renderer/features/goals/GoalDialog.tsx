import { useMutation } from '@tanstack/react-query';
import { DEFAULT_MAX_TURNS, fitsCondition, MAX_CONDITION_LENGTH, MOST_TURNS } from '../../../shared/goals';
import { count } from '../../../shared/words';
import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { useTypedText } from '../../lib/typed-text';
import { Dialog } from '../../ui/Dialog';
import { useCloseDialog } from '../../ui/dialog-state';
import { Field, TextArea } from '../../ui/fields';
import { Note } from '../../ui/Note';

export function GoalDialog({ session }: { session: Session }) {
  const close = useCloseDialog();
  const [condition, setCondition] = useTypedText(`goal ${session.id}`, session.goal?.condition);
  const [maxTurns, setMaxTurns] = useTypedText(
    `goal turns ${session.id}`,
    String(session.goal?.maxTurns ?? DEFAULT_MAX_TURNS),
  );
  const action = useMutation({
    mutationFn: async () => {
      await api.goal.set({ sessionId: session.id, condition, maxTurns: Number(maxTurns) });
      setCondition();
      setMaxTurns();
      close();
    },
  });
  const fits = fitsCondition(condition.trim());
  return (
    <Dialog
      title={session.goal ? 'Replace the goal' : 'Set a goal'}
      description="The agent starts at once, with the permissions that it has now."
      submit={{ label: 'Start', action, disabled: !condition.trim() || !fits }}
    >
      <Field label="Condition" hint="what the changes and the checks can show">
        <TextArea
          autoFocus
          rows={5}
          placeholder="Every call of fetchUser is migrated to the new client, and the tests pass."
          value={condition}
          // Only the old goal is there to be typed over, and not what the user has begun.
          onFocus={(event) => condition === session.goal?.condition && event.target.select()}
          onChange={setCondition}
        />
      </Field>
      {!fits && <Note tone="error">A condition can have at most {count(MAX_CONDITION_LENGTH, 'character')}.</Note>}
      <label className="flex items-center gap-2">
        <span className="font-medium">Stop after</span>
        <input
          type="number"
          required
          min={1}
          max={MOST_TURNS}
          className="field w-18 [appearance:textfield] text-right tabular-nums [&::-webkit-inner-spin-button]:hidden"
          value={maxTurns}
          onChange={(event) => setMaxTurns(event.target.value)}
        />
        <span className="text-muted">turns</span>
      </label>
    </Dialog>
  );
}
