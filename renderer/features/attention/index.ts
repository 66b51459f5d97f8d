import type { Feature } from '../../state/feature';
import { useAttention } from './useAttention';

export { NEED_STYLES } from './need-styles';
export { NeedsYou } from './NeedsYou';

export const attention: Feature = {
  useInWindow: useAttention,
};
