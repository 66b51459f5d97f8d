import { Compartment, StateEffect } from '@codemirror/state';
import { gutter, GutterMarker, type EditorView } from '@codemirror/view';
import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { FileOrigins, LineOrigin } from '../../../shared/blame';
import type { DiskFile } from '../../../shared/files';
import { shortened } from '../../../shared/words';
import { api } from '../../engine/connection';
import { moment } from '../../lib/format';
import { showReview } from '../../state/navigation';
import { showError } from '../../ui/toasts';

const slot = new Compartment();

/** Heads a run of lines of one origin. */
class OriginMarker extends GutterMarker {
  constructor(
    private readonly origin: LineOrigin | undefined,
    private readonly opensRun: boolean,
  ) {
    super();
    this.elementClass = `w-[min(16rem,25cqw)] border-l-2 ${origin ? 'border-accent/60' : 'border-transparent'}`;
  }

  override toDOM() {
    const { origin, opensRun } = this;
    const element = document.createElement('div');
    element.className = `h-full truncate px-2 font-sans text-sm text-muted ${origin ? 'cursor-pointer hover:text-accent' : 'italic'}`;
    if (opensRun)
      element.textContent = origin
        ? `${origin.agent} · turn ${origin.turn} · ${origin.prompt.slice(0, 100)}`
        : 'unknown';
    element.title = origin
      ? `Turn ${origin.turn} of “${origin.sessionName}”, by ${origin.agent}, ${moment(origin.at)}\n${shortened(origin.prompt, 500)}`
      : 'No turn is known to have written this line.';
    if (origin) element.addEventListener('click', () => showOrigin(origin));
    return element;
  }
}

export function showOrigin({ sessionId, sessionName, turn }: LineOrigin): void {
  if (sessionId) showReview(sessionId, { kind: 'turn', n: turn });
  else showError(`Turn ${turn} of “${sessionName}” wrote this line. That session has been deleted.`);
}

const gutterOf = ({ origins, lines }: FileOrigins) =>
  gutter({
    class: 'cm-blame',
    lineMarker({ state }, { from }) {
      const index = state.doc.lineAt(from).number - 1;
      return index < lines.length
        ? new OriginMarker(origins[lines[index] ?? -1], lines[index] !== lines[index - 1])
        : null;
    },
  });

/** Names the turn behind each line of `file`, which is a whole path. `disk` is null while the editor shows anything else. */
export function useBlameGutter(view: EditorView | null, file: string, disk: DiskFile | null) {
  const stamp = disk?.kind === 'text' ? disk.version : null;
  const query = useQuery({
    queryKey: ['blame', file, stamp],
    queryFn: () => api.blame.file({ file }),
    enabled: !!stamp,
  });
  const origins = stamp ? query.data : undefined;
  useEffect(() => {
    if (!view || !origins) return;
    const shown = gutterOf(origins);
    view.dispatch({
      effects: slot.get(view.state) ? slot.reconfigure(shown) : StateEffect.appendConfig.of(slot.of(shown)),
    });
    return () => view.dispatch({ effects: slot.reconfigure([]) });
  }, [view, origins]);
  return stamp ? query.error : null;
}
