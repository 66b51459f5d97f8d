import { WebglAddon } from '@xterm/addon-webgl';
import type { Terminal } from '@xterm/xterm';
import type { Preferences } from '../../../shared/settings';

const RETRY_MS = 1000;
/** A driver that keeps losing the context would make the text flicker for ever. */
const MOST_LOSSES = 3;

let hardware: boolean | undefined;

/** Drawn in software, WebGL is slower than the DOM. */
function hasHardware(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2', { failIfMajorPerformanceCaveat: true });
  const info = gl?.getExtension('WEBGL_debug_renderer_info');
  const name = String(info && gl?.getParameter(info.UNMASKED_RENDERER_WEBGL));
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  return !!gl && !/swiftshader|llvmpipe|software|basic render/i.test(name);
}

/** Draws with WebGL until the returned function is called. Without a context, xterm draws in the DOM. */
export function drawWithWebgl(terminal: Terminal, renderer: Preferences['terminalRenderer']): (() => void) | undefined {
  if (renderer === 'dom' || (renderer === 'auto' && !(hardware ??= hasHardware()))) return undefined;
  const element = terminal.element!;
  let addon: WebglAddon | undefined;
  let losses = 0;
  let retry: number | undefined;

  const start = () => {
    // WebGL rounds a cell's width down to whole pixels, which would make 7.8 into 7 and crowd the letters.
    const width = terminal.dimensions?.device.cell.width ?? 0;
    terminal.options.letterSpacing = Math.round(width) - Math.floor(width);
    try {
      terminal.loadAddon((addon = new WebglAddon()));
    } catch {
      fallBack();
    }
  };
  const stop = () => {
    terminal.options.letterSpacing = 0;
    addon?.dispose();
    addon = undefined;
  };
  const fallBack = () => {
    stop();
    if (++losses < MOST_LOSSES) retry = window.setTimeout(start, RETRY_MS * losses);
  };
  // The addon itself would leave the terminal blank for three seconds, in the hope that the context returns.
  const onLoss = (event: Event) => {
    event.stopPropagation();
    fallBack();
  };

  element.addEventListener('webglcontextlost', onLoss, true);
  start();
  return () => {
    clearTimeout(retry);
    element.removeEventListener('webglcontextlost', onLoss, true);
    stop();
  };
}
