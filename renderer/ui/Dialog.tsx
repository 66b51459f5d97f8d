import { Dialog as Base } from '@base-ui/react/dialog';
import { useRef, type KeyboardEvent, type ReactNode } from 'react';
import { mutateOnce, type Mutation } from '../lib/mutation';
import { scrollsByKeys } from '../lib/scrolling';
import { Button, type ButtonProps } from './Button';
import { closeDialog } from './dialog-state';
import { focusAfterPopup } from './focus';
import { Note } from './Note';

/** The frame of every dialog. It hangs from a fixed height, so that content arriving late does not move it. */
export function Modal({ label, wide, children }: { label?: string; wide?: boolean; children: ReactNode }) {
  const popup = useRef<HTMLDivElement>(null);
  // A field or button with `autoFocus` has the keyboard by now.
  const initialFocus = () => (popup.current?.contains(document.activeElement) ? false : popup.current);
  return (
    <Base.Root open onOpenChange={closeDialog}>
      <Base.Portal>
        <Base.Backdrop className="fixed inset-0 z-30 animate-appear bg-scrim" />
        <Base.Popup
          ref={popup}
          aria-label={label}
          initialFocus={initialFocus}
          finalFocus={focusAfterPopup}
          className={`popup fixed inset-x-0 top-[12vh] z-30 mx-auto flex max-h-[82vh] short:top-[5vh] short:max-h-[90vh] max-w-[94vw] flex-col ${wide ? 'w-190' : 'w-130'}`}
        >
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  /** What the dialog is for. Without it there is only a button to close. */
  submit?: Omit<ButtonProps, 'children'> & { label: string; action: Mutation };
  wide?: boolean;
  /** For the Cancel button alone. Esc and a click outside throw nothing away. */
  onCancel?: () => void;
  children?: ReactNode;
}

export function Dialog({ title, description, submit, wide, onCancel, children }: DialogProps) {
  const cancel = () => {
    onCancel?.();
    closeDialog();
  };
  return (
    <Modal wide={wide}>
      <form
        className="flex min-h-0 flex-col"
        onKeyDown={handleEnter}
        onSubmit={(event) => {
          event.preventDefault();
          if (submit && !submit.disabled) mutateOnce(submit.action);
        }}
      >
        <header className="px-5 pt-4.5 pb-3">
          <Base.Title className="truncate text-lg font-semibold">{title}</Base.Title>
          {description && <Base.Description className="mt-1 text-muted wrap-anywhere">{description}</Base.Description>}
        </header>
        <div
          ref={scrollsByKeys}
          className="flex flex-col gap-3.5 overflow-y-auto px-5 pt-1 pb-4 *:shrink-0 empty:hidden"
        >
          {children}
        </div>
        {submit?.action.error && (
          <div className="px-5 pb-4">
            <Note tone="error">{submit.action.error.message}</Note>
          </div>
        )}
        <footer className="flex justify-end gap-2 border-t px-5 py-3">
          <Button onClick={cancel}>{submit ? 'Cancel' : 'Close'}</Button>
          {submit && <SubmitButton {...submit} />}
        </footer>
      </form>
    </Modal>
  );
}

function SubmitButton({ label, action, ...props }: NonNullable<DialogProps['submit']>) {
  return (
    <Button type="submit" variant="primary" pending={action.isPending} {...props}>
      {label}
    </Button>
  );
}

function handleEnter(event: KeyboardEvent<HTMLFormElement>) {
  if (event.key !== 'Enter') return;
  const modified = event.metaKey || event.ctrlKey;
  if (event.target instanceof HTMLTextAreaElement && !modified) return;
  // The Enter that opened the dialog, if it is still held, must not also confirm it.
  if (event.repeat || modified) event.preventDefault();
  if (modified && !event.repeat) event.currentTarget.requestSubmit();
}
