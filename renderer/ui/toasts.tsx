import { Toast } from '@base-ui/react/toast';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { messageOf } from '../lib/errors';
import { scrollsByKeys } from '../lib/scrolling';
import { Button } from './Button';
import { Message } from './Message';

const manager = Toast.createToastManager();

interface ToastAction {
  label: string;
  run: () => void;
}

/** Says that something is done. It replaces the last such message, whose action would be out of date. */
export function showSuccess(title: string, action?: ToastAction) {
  const id = 'announcement';
  const onClick = () => {
    manager.close(id);
    action?.run();
  };
  manager.add({
    id,
    title,
    timeout: action ? 12_000 : 5000,
    actionProps: action && { children: action.label, onClick },
  });
}

export const showError = (title: string) => manager.add({ id: title, title, type: 'error', timeout: 15_000 });

/** Shows a failure as a toast, for a call that has no form to show it in. */
export function reportFailure(call: Promise<unknown>) {
  call.catch((error: unknown) => showError(messageOf(error)));
}

export function Toasts() {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className="fixed right-3.5 bottom-14 z-20 flex flex-col-reverse items-end gap-2 outline-none [body:has([data-above-turn-bar])_&]:bottom-25 [body:has([data-queue])_&]:bottom-63!">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function ToastList() {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root
      key={toast.id}
      toast={toast}
      swipeDirection={[]}
      className="popup flex max-w-110 items-center gap-2.5 py-2 pr-2 pl-3 data-ending-style:hidden data-limited:hidden"
    >
      {toast.type === 'error' ? <CircleAlert className="text-removed" /> : <CircleCheck className="text-added" />}
      <Toast.Title ref={scrollsByKeys} className="max-h-48 overflow-y-auto whitespace-pre-line wrap-anywhere">
        {toast.type === 'error' ? <Message>{toast.title}</Message> : toast.title}
      </Toast.Title>
      <Toast.Action render={<Button />} />
      <Toast.Close aria-label="Dismiss" className="rounded-md p-1 text-muted hover:bg-active hover:text-text">
        <X />
      </Toast.Close>
    </Toast.Root>
  ));
}
