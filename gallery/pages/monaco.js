import * as monaco from 'monaco-editor';

import { main, reportOnDemand } from '../page.js';

main.innerHTML = `
  <div class="field">
    <label>Script</label>
    <div id="editor" style="height: 240px; border: 1px solid #ccc"></div>
  </div>`;

self.MonacoEnvironment = { getWorker: () => new Worker('monaco.worker.js') };
// Python closes brackets and indents lines, and needs no worker of its own.
const editor = monaco.editor.create(main.querySelector('#editor'), { value: 'count = 1', language: 'python' });
reportOnDemand('script', () => editor.getValue());
