import { createRoot } from 'react-dom/client';
import { stayConnected } from './engine/connection';
import { App } from './shell/App';
import { loadTerminalFont } from './terminal/appearance';

void stayConnected();
// A terminal measures its cells once, so its font must be there first.
await loadTerminalFont();
createRoot(document.getElementById('root')!).render(<App />);
