import { skipToken, useQuery } from '@tanstack/react-query';
import { Archive, X } from 'lucide-react';
import { create } from 'zustand';
import { inSentence, listSome } from '../../../shared/words';
import { isOpen, type Session } from '../../../shared/workspace';
import { api } from '../../engine/connection';
import { Banner } from '../../ui/Banner';
import { IconButton } from '../../ui/Button';
import { focusView } from '../../ui/focus';

const MOST_NAMED = 5;

/** Each session's launch for which the user has hidden the notice. */
const useDismissed = create<Record<string, number>>(() => ({}));

/** Names the files that were set aside with a removed worktree, and that the resume could not put back. */
export function SetAsideNotice({ session }: { session: Session }) {
  const { id, launches, state } = session;
  const dismissed = useDismissed((all) => all[id] === launches);
  const wanted = isOpen(session) && state !== 'starting' && !dismissed;
  const { data } = useQuery({
    queryKey: ['snapshots', 'set-aside', id, launches],
    // With `dryRun`, `discard` only names the one session to look at.
    queryFn: wanted ? () => api.snapshots.sweep({ discard: id, dryRun: true }) : skipToken,
    // The user may have fetched the files meanwhile.
    refetchOnWindowFocus: true,
  });
  const left = data?.kept[0];
  if (!wanted || !left?.setAside.length) return null;
  const dismiss = () => {
    useDismissed.setState({ [id]: launches });
    focusView();
  };
  return (
    <Banner
      tone="attention"
      icon={Archive}
      actions={<IconButton icon={X} label="Hide until the next resume" onClick={dismiss} />}
    >
      These did not come back: <bdi className="font-medium">{inSentence(listSome(left.setAside, MOST_NAMED))}</bdi>.
      They are still set aside in <code className="text-sm select-all">{left.folder}</code>.
    </Banner>
  );
}
