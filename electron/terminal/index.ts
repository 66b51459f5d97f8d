export { fitsArgv } from './command-line';
export { Keyboard, visiblePaste, type Submit } from './keyboard';
export { bytesOfBinding, spellBinding } from './keys';
export { Screen, type Size } from './screen';
export { isShell } from './shell-state';
export { Terminal, type TerminalOptions } from './terminal';
