import { Unicode11Addon } from '@xterm/addon-unicode11';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { Terminal } from '@xterm/xterm';
import { SCROLLBACK_LINES } from '../../../shared/transport';
import { currentWorkspace } from '../../engine/workspace';
import { IS_MAC, shortcutKey } from '../../lib/keys';
import { currentTheme } from '../../state/theme';
import { copyText } from '../../ui/clipboard';
import { colorsFor, fontOptions } from './appearance';
import { guardComposition } from './composition';
import { swallowQueries } from './queries';

const SET_CLIPBOARD = 52;

export function openTerminal(host: HTMLElement): Terminal {
  const terminal = new Terminal({
    ...fontOptions(currentWorkspace().preferences.terminalFont),
    ...colorsFor(currentTheme()),
    scrollback: SCROLLBACK_LINES,
    allowProposedApi: true,
    macOptionClickForcesSelection: true,
    linkHandler: { activate: openLink },
    // The engine tells programs of a change of theme, once it answers with the new colours.
    vtExtensions: { colorSchemeQuery: false },
    logLevel: 'off',
  });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = '11';
  terminal.loadAddon(new WebLinksAddon(openLink));
  terminal.open(host);
  const isStray = strayRepeats();
  const isComposing = guardComposition(terminal);
  terminal.attachCustomKeyEventHandler(
    (event) => !isStray(event) && !isComposing(event) && !handleKey(terminal, event),
  );
  terminal.parser.registerOscHandler(SET_CLIPBOARD, copyForProgram);
  swallowQueries(terminal.parser);
  return terminal;
}

/** A plain click belongs to the agent, which may be tracking the mouse. */
export const opensLink = (event: MouseEvent) => (IS_MAC ? event.metaKey : event.ctrlKey);

// xterm offers only http and https links.
function openLink(event: MouseEvent, url: string) {
  if (opensLink(event)) window.open(url, '_blank', 'noopener,noreferrer');
}

/**
 * Spots a key that went down elsewhere and still repeats as the terminal gets the keyboard. The Esc that left the desk
 * would interrupt the agent, and the Enter that closed a dialog could grant it a permission.
 */
function strayRepeats(): (event: KeyboardEvent) => boolean {
  let pressedHere: string | null = null;
  return (event) => {
    if (event.type === 'keydown' && !event.repeat) pressedHere = event.code;
    if (event.type === 'keyup' && event.code === pressedHere) pressedHere = null;
    const stray = event.repeat && event.code !== pressedHere;
    if (stray) event.preventDefault();
    return stray;
  };
}

/** Returns whether the key is kept from xterm. */
function handleKey(terminal: Terminal, event: KeyboardEvent): boolean {
  const pressed = event.type === 'keydown';
  if (event.key === 'Enter' && event.shiftKey && !event.ctrlKey && !event.metaKey && !event.altKey) {
    // xterm would send a plain Enter, which submits. The agents read ESC CR as a new line.
    if (pressed) terminal.input('\x1b\r');
    event.preventDefault();
    return true;
  }
  const key = shortcutKey(event);
  if (key === 'C' && !IS_MAC) {
    if (pressed && terminal.hasSelection()) void copyText(terminal.getSelection());
    event.preventDefault();
    return true;
  }
  // The desktop menu's Zoom Out gets only a key that the page leaves alone. xterm would send ^_, as it does for Ctrl+/.
  if (key === 'Minus' && window.desktop) return true;
  // The browser turns this one into a paste event, which xterm takes. Ctrl+Shift+Enter must not reach a program as Enter.
  return key === 'V' || key === 'Enter';
}

/** Agents that track the mouse copy their own selection this way. A program can never read the clipboard. */
function copyForProgram(data: string): boolean {
  const encoded = /;([A-Za-z\d+/]+)=*$/.exec(data)?.[1];
  if (encoded && encoded.length % 4 !== 1 && document.hasFocus()) {
    void copyText(new TextDecoder().decode(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0))));
  }
  return true;
}
