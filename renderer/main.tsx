import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { stayConnected } from './engine/connection';
import { loadTerminalFont } from './features/terminal/appearance';

void stayConnected();
// A terminal measures its cells once, so its font must be there first.
await loadTerminalFont();
createRoot(document.getElementById('root')!).render(<App />);
