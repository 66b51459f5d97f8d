import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { stayConnected } from './engine/connection';
import { loadBundledFont } from './engine/preferences';
import { ignoreDoublePresses } from './lib/double-presses';
import { goToLinkedProject } from './state/navigation';

goToLinkedProject();
void stayConnected();
ignoreDoublePresses();
// A terminal measures its cells once, so its font must be there first.
await loadBundledFont();
createRoot(document.getElementById('root')!).render(<App />);
