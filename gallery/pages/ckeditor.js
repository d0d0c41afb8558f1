import { Bold, ClassicEditor, Essentials, Italic, List, Paragraph } from 'ckeditor5';
import 'ckeditor5/ckeditor5.css';

import { main, reportOnDemand } from '../page.js';

main.innerHTML = `
  <div class="field">
    <label for="summary">Summary</label>
    <textarea id="summary">&lt;p&gt;First draft&lt;/p&gt;</textarea>
  </div>
  <div class="field"><label for="description">Description</label><textarea id="description"></textarea></div>`;

for (const textarea of main.querySelectorAll('textarea')) {
  ClassicEditor.create({
    attachTo: textarea,
    licenseKey: 'GPL',
    plugins: [Essentials, Paragraph, Bold, Italic, List],
    toolbar: ['undo', 'redo', '|', 'bold', 'italic', '|', 'bulletedList'],
  }).then((editor) => reportOnDemand(textarea.id, () => editor.getData()));
}
