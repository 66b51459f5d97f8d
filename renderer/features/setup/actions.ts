import type { Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { reportFailure } from '../../ui/toasts';

export const runSetup = ({ id }: Session) => reportFailure(api.setup.run({ sessionId: id }));
