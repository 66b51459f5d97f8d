import { CircleAlert, CircleCheck, CirclePause, CircleX, Scale, Target } from 'lucide-react';

export const GOAL_STATUS = {
  working: { Icon: Target, ink: 'text-accent', label: 'Goal running' },
  judging: { Icon: Scale, ink: 'text-accent', label: 'Judging the turn' },
  paused: { Icon: CirclePause, ink: 'text-attention', label: 'Goal paused' },
  met: { Icon: CircleCheck, ink: 'text-added', label: 'Goal met' },
  'not-met': { Icon: CircleAlert, ink: 'text-attention', label: 'Goal not met' },
  'out-of-turns': { Icon: CircleX, ink: 'text-removed', label: 'Goal out of turns' },
};
