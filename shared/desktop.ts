/** What the native menu can ask the page to do. */
export type MenuCommand = 'open-repository' | 'review' | 'palette' | 'settings';

/** The few native things that a page cannot do. It is `window.desktop` in the desktop app, and absent in a browser. */
export interface DesktopBridge {
  /** Resolves to null if the user cancels. */
  pickFolder(): Promise<string | null>;
  /** Where a dropped or pasted file lies. Empty for one that is not on the disk. */
  pathOf(file: File): string;
  /** Returns a function that stops listening. */
  onMenuCommand(listener: (command: MenuCommand) => void): () => void;
  /** The user chose a session outside the window, as by a click on its notification. */
  onShowSession(listener: (sessionId: string) => void): () => void;
  /** The user opened a repository outside the window, as with `turnwise FOLDER`. */
  onShowProject(listener: (projectId: string) => void): () => void;
}

/** The installers register this name, and Windows shows notifications only from an app that goes by it. */
export const APP_ID = 'app.turnwise';

/** The shell's pictures in `resources/`. */
export const IMAGES = ['icon', 'tray', 'tray-unread', 'unread'] as const;

/** The exit code of an app that has shown why it cannot start. */
export const START_FAILED = 69;

/** What packaging adds to the app's `package.json`, for its updates. */
export interface ReleaseMetadata {
  homepage?: string;
  signedForMac: boolean;
}
