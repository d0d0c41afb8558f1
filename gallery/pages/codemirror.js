import { javascript } from '@codemirror/lang-javascript';
import { basicSetup, EditorView } from 'codemirror';

import { main, reportOnDemand } from '../page.js';

main.innerHTML = `
  <div class="field"><div class="caption">Script</div><div id="editor" style="border: 1px solid #ccc"></div></div>`;

const view = new EditorView({
  doc: 'let count = 1;',
  extensions: [basicSetup, javascript()],
  parent: main.querySelector('#editor'),
});
reportOnDemand('script', () => view.state.doc.toString());
