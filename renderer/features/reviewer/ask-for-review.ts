import { create } from 'zustand';
import { showVerify } from '../../state/navigation';

/** Whether the criteria are yet to take the keyboard. */
export const useWantsFocus = create(() => false);

/** Opens the Verify tab with the keyboard in the criteria. */
export function askForReview(sessionId: string) {
  showVerify(sessionId);
  useWantsFocus.setState(true, true);
}
