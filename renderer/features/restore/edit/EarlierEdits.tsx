import { useState } from 'react';
import { Button } from '../../../ui/Button';
import { copyText } from '../../../ui/clipboard';
import { FilePath } from '../../../ui/files';
import { TONES } from '../../../ui/tones';
import { textOf, useFileEdits, type FileEdit } from './edits';

interface Props {
  /** Which of the kept edits to offer. */
  where: (key: string, edit: FileEdit) => boolean;
  onDiscard: (keys: string[]) => void;
}

/** Offers the edits that were made on other content than the restore has now. */
export function EarlierEdits({ where, onDiscard }: Props) {
  return Object.entries(useFileEdits((edits) => edits)).map(
    ([key, edit]) =>
      edit && where(key, edit) && <EarlierEdit key={key} edit={edit} onDiscard={() => onDiscard([key])} />,
  );
}

function EarlierEdit({ edit: { path, draft }, onDiscard }: { edit: FileEdit; onDiscard: () => void }) {
  const [copied, setCopied] = useState(false);
  const { Icon, ink, surface } = TONES.attention;
  const written = draft.lines.flatMap(({ text, by }, index) => (by === 'you' ? `${index + 1}: ${text}` : []));
  return (
    <section aria-label={`Earlier edits to ${path}`} className={`overflow-hidden rounded-lg border ${surface}`}>
      <div className="flex items-center gap-2.5 px-3 py-2">
        <Icon className={ink} />
        <div className="min-w-0 flex-1">
          <FilePath path={path} />
          <p className="text-sm">Your earlier edits were made on other content, so they are not applied.</p>
        </div>
        <Button onClick={() => void copyText(textOf(draft)).then(setCopied)}>
          {copied ? 'Copied' : 'Copy your version'}
        </Button>
        <Button onClick={onDiscard}>Discard…</Button>
      </div>
      {written.length > 0 && (
        <pre
          role="group"
          aria-label="The lines that you wrote"
          tabIndex={0}
          className="max-h-28 overflow-y-auto border-t bg-panel px-3 py-2 font-mono text-sm whitespace-pre-wrap wrap-anywhere"
        >
          {written.join('\n')}
        </pre>
      )}
    </section>
  );
}
