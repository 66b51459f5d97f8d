import { Dialog as Base } from '@base-ui/react/dialog';
import { ArrowLeft, type LucideIcon } from 'lucide-react';
import { useRef, type KeyboardEvent, type ReactNode } from 'react';
import { mutateOnce, type Mutation } from '../lib/mutation';
import { scrollsByKeys } from '../lib/scrolling';
import { Button, type ButtonProps } from './Button';
import { closeDialog } from './dialog-state';
import { focusAfterPopup } from './focus';
import { Note } from './Note';

const HANGING = 'top-[12vh] max-h-[82vh] short:top-[5vh] short:max-h-[90vh] max-w-[94vw]';

interface ModalProps {
  label?: string;
  wide?: boolean;
  /** Fills the window. */
  full?: boolean;
  /** Shows only after a moment, so that a short wait does not flash. It has the keyboard at once. */
  late?: boolean;
  /** Takes the place of closing, for a dialog that has something to ask first. */
  onDismiss?: () => void;
  children?: ReactNode;
}

/** The frame of every dialog. It hangs from a fixed height, so that content arriving late does not move it. */
export function Modal({ label, wide, full, late, onDismiss = closeDialog, children }: ModalProps) {
  const popup = useRef<HTMLDivElement>(null);
  // A field or button with `autoFocus` has the keyboard by now.
  const initialFocus = () => (popup.current?.contains(document.activeElement) ? false : popup.current);
  return (
    <Base.Root open onOpenChange={() => onDismiss()}>
      <Base.Portal>
        <Base.Backdrop className={`fixed inset-0 z-30 bg-scrim ${late ? 'animate-late' : 'animate-appear'}`} />
        <Base.Popup
          ref={popup}
          aria-label={label}
          initialFocus={initialFocus}
          finalFocus={focusAfterPopup}
          className={`popup fixed z-30 flex flex-col ${late ? 'animate-late!' : ''} ${full ? 'inset-x-4 top-10 bottom-4' : `inset-x-0 mx-auto ${HANGING} ${wide ? 'w-190' : 'w-130'}`}`}
        >
          {children}
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

export interface DialogProps extends Omit<ModalProps, 'label' | 'late'> {
  title: ReactNode;
  description?: ReactNode;
  /** What the dialog is for. Without it there is only a button to close. */
  submit?: Omit<ButtonProps, 'children'> & { label: string; action: Mutation };
  /** For the Cancel button alone. Esc and a click outside throw nothing away. */
  onCancel?: () => void;
  cancelLabel?: string;
  /** Leads to the step before this one. */
  back?: { label: string; icon?: LucideIcon; run: () => void };
}

export function Dialog(props: DialogProps) {
  const { title, description, submit, wide, full, onDismiss = closeDialog, onCancel, back, children } = props;
  const cancel = () => {
    onCancel?.();
    onDismiss();
  };
  return (
    <Modal wide={wide} full={full} onDismiss={onDismiss}>
      <form
        className="flex min-h-0 grow flex-col"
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
        {full ? (
          children
        ) : (
          <div
            ref={scrollsByKeys}
            className="flex flex-col gap-3.5 overflow-y-auto px-5 pt-1 pb-4 *:shrink-0 empty:hidden"
          >
            {children}
          </div>
        )}
        {submit?.action.error && (
          <div className="px-5 pb-4">
            <Note tone="error">{submit.action.error.message}</Note>
          </div>
        )}
        <footer className="flex justify-end gap-2 border-t px-5 py-3">
          {back && (
            <Button variant="quiet" icon={back.icon ?? ArrowLeft} className="mr-auto -ml-2.5" onClick={back.run}>
              {back.label}
            </Button>
          )}
          <Button onClick={cancel}>{props.cancelLabel ?? (submit ? 'Cancel' : 'Close')}</Button>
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
