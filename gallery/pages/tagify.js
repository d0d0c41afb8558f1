import Tagify from '@yaireo/tagify';
import '@yaireo/tagify/dist/tagify.css';

import { main, reportOnDemand } from '../page.js';

main.innerHTML = '<div class="field"><label for="tags">Tags</label><input id="tags" value="green"></div>';

const tagify = new Tagify(main.querySelector('input'), { whitelist: ['red', 'green', 'blue'] });
reportOnDemand('tags', () => tagify.value.map(({ value }) => value));
