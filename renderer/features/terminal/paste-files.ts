import type { Terminal } from '@xterm/xterm';
import { MAX_UPLOAD_BYTES, quotePath, tooLargeToPaste } from '../../../shared/terminal';
import { api } from '../../engine/connection';
import { reportFailure, showError } from '../../ui/toasts';

/** A terminal carries only text, so an image that is pasted or a file that is dropped goes in as its path. */
export function pasteFiles(terminal: Terminal, sessionId: string) {
  const element = terminal.element!;
  const paste = async (files: File[]) => {
    for (const file of files) {
      const path = await pathOf(file, sessionId);
      // One paste for each: an agent attaches an image only when the paste is its path alone.
      if (path && element.isConnected) terminal.paste(`${quotePath(path)} `);
    }
  };

  const onPaste = (event: ClipboardEvent) => {
    // xterm reads the text from the event. Left to the browser, it would also be laid out in xterm's hidden input.
    event.preventDefault();
    const files = [...(event.clipboardData?.files ?? [])];
    // A spreadsheet copies a picture of its cells along with their text, and a file manager a name with its file.
    if (event.clipboardData?.getData('text/plain') && !files.some(ownPath)) return;
    event.stopPropagation();
    reportFailure(files.length > 0 ? paste(files) : clipboardImages().then(paste));
  };
  element.addEventListener('paste', onPaste, true);
  element.addEventListener('dragover', (event) => event.preventDefault());
  element.addEventListener('drop', (event) => {
    event.preventDefault();
    terminal.focus();
    const files = [...(event.dataTransfer?.files ?? [])];
    const text = event.dataTransfer?.getData('text/plain');
    if (files.length > 0) reportFailure(paste(files));
    else if (text) terminal.paste(text);
  });
}

/** Ctrl+Shift+V is the browser's "paste as plain text", whose event leaves an image out. */
async function clipboardImages(): Promise<File[]> {
  const items = await navigator.clipboard.read().catch(() => {
    showError('The browser does not let Turnwise read an image from the clipboard. Allow that, or drop the file here.');
    return [];
  });
  const images = items.filter(({ types }) => types.includes('image/png'));
  return Promise.all(images.map(async (item) => new File([await item.getType('image/png')], 'image.png')));
}

/** A file's path, which only the desktop app knows. A control character in a name would act as a key. */
function ownPath(file: File): string | null {
  const path = window.desktop?.pathOf(file);
  return path && !/\p{Cc}/u.test(path) ? path : null;
}

async function pathOf(file: File, sessionId: string): Promise<string | null> {
  const own = ownPath(file);
  if (own) return own;
  const fits = file.size <= MAX_UPLOAD_BYTES;
  const base64 = fits ? await base64Of(file) : null;
  if (base64 !== null) return api.terminal.upload({ sessionId, name: file.name, base64 });
  showError(
    fits ? `${file.name} cannot be read. A browser can take files, but no folder.` : tooLargeToPaste(file.name),
  );
  return null;
}

const base64Of = (file: File) =>
  new Promise<string | null>((resolve) => {
    const reader = new FileReader();
    reader.addEventListener('loadend', () =>
      resolve(typeof reader.result === 'string' ? (reader.result.split('base64,')[1] ?? '') : null),
    );
    reader.readAsDataURL(file);
  });
