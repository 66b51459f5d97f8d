import type { Screen, Size } from '../../terminal';
import type { SessionFiles } from '../../worktrees';

const FILE = 'screen.json';
const SAVE_AFTER_MS = 5000;
/** While the agent runs, a save must not keep the engine from its terminals. */
const SCROLLBACK = { running: 100, ended: 1000 };

export interface SavedScreen extends Size {
  /** Output that draws it, and sets no modes. */
  picture: string;
  lines: string[];
}

/** Keeps what a session's terminal showed, for after a restart or a crash. */
export class LastScreen {
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly files: SessionFiles) {}

  changed(screen: Screen): void {
    this.#timer ??= setTimeout(() => void this.save(screen, 'running'), SAVE_AFTER_MS);
  }

  async save(screen: Screen, when: keyof typeof SCROLLBACK): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const saved: SavedScreen = { ...screen.size, picture: screen.picture(SCROLLBACK[when]), lines: screen.lines() };
    await this.files.write(FILE, JSON.stringify(saved)).catch(console.error);
  }

  /** The saved screen as history for a new terminal, without any full-screen program that was up. */
  async backdrop(): Promise<string | undefined> {
    const picture = (await this.read())?.picture.split('\x1b[?1049h')[0];
    return picture && `${picture}\x1b[0m\r\n`;
  }

  async read(): Promise<SavedScreen | null> {
    try {
      return JSON.parse((await this.files.read(FILE)) ?? 'null');
    } catch {
      // A power cut can leave it empty.
      return null;
    }
  }
}
