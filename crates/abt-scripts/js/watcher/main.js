import { watch } from './watch.js';

export { watchScripts } from './elements.js';

if (!(Symbol.for('abt.watcher') in window)) watch();
