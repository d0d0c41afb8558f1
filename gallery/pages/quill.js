import Quill from 'quill';
import 'quill/dist/quill.snow.css';

import { main, reportOnDemand } from '../page.js';

main.innerHTML = '<div class="field"><label>Notes</label><div id="editor" style="height: 160px"></div></div>';

const quill = new Quill('#editor', { theme: 'snow', placeholder: 'Write something' });
reportOnDemand('notes', () => quill.getText());
