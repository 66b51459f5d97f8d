import type { SecondOpinion } from '../../../shared/settings';
import { useWorkspace } from '../../engine/workspace';
import { Checkbox } from '../../ui/fields';
import type { SectionProps } from './DeclaredFields';

/** Who judges goals, and who reviews. */
export function Verification({ value, onChange }: SectionProps) {
  const { evaluator, reviewer } = value;
  return (
    <section aria-label="Verification" className="flex flex-col gap-3.5">
      <AgentChoice
        role="Evaluator"
        hint="Judges goals."
        value={evaluator}
        onChange={(chosen) => onChange({ evaluator: chosen, reviewer })}
      />
      <AgentChoice
        role="Reviewer"
        hint="Gives a second opinion."
        value={reviewer}
        onChange={(chosen) => onChange({ evaluator, reviewer: { ...reviewer, ...chosen } })}
      />
      <Checkbox
        label="Review when a goal is met"
        checked={reviewer.whenGoalMet}
        onChange={(whenGoalMet) => onChange({ evaluator, reviewer: { ...reviewer, whenGoalMet } })}
      >
        The reviewer takes the goal as its criteria.
      </Checkbox>
    </section>
  );
}

interface AgentChoiceProps {
  role: string;
  hint: string;
  value: SecondOpinion;
  onChange: (value: SecondOpinion) => void;
}

function AgentChoice({ role, hint, value: { agent, model }, onChange }: AgentChoiceProps) {
  const agents = (useWorkspace().agents ?? []).filter(({ detection }) => detection === 'signals');
  return (
    <div className="flex items-center gap-2">
      <span className="flex-1">
        <span className="block font-medium">{role}</span>
        <span className="block text-sm text-muted">{hint}</span>
      </span>
      <select
        aria-label={`${role}'s agent`}
        className="field w-40! truncate"
        value={agent ?? ''}
        // A model's name means nothing to another agent.
        onChange={(event) => onChange({ agent: event.target.value || undefined, model: undefined })}
      >
        <option value="">Session's agent</option>
        {agents.map(({ id, name, path }) => (
          <option key={id} value={id} disabled={!path}>
            {path ? name : `${name} (not installed)`}
          </option>
        ))}
        {agent && !agents.some(({ id }) => id === agent) && <option>{agent}</option>}
      </select>
      <input
        aria-label={`${role}'s model`}
        placeholder="Default model"
        spellCheck={false}
        disabled={!agent && !model}
        className="field w-36!"
        value={model ?? ''}
        onChange={(event) => onChange({ agent, model: event.target.value.trim() || undefined })}
      />
    </div>
  );
}
