import tinymce from 'tinymce';
import 'tinymce/icons/default';
import 'tinymce/models/dom';
import 'tinymce/skins/content/default/content.js';
import 'tinymce/skins/ui/oxide/content.js';
import 'tinymce/skins/ui/oxide/skin.js';
import 'tinymce/themes/silver';

import { main, reportOnDemand } from '../page.js';

main.innerHTML = `
  <div class="field">
    <label for="message">Message</label>
    <textarea id="message">&lt;p&gt;First draft&lt;/p&gt;</textarea>
  </div>`;

tinymce
  .init({ selector: '#message', license_key: 'gpl', skin_url: 'default', content_css: 'default', promotion: false })
  .then(([editor]) => reportOnDemand('message', () => editor.getContent()));
