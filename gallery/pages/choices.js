import Choices from 'choices.js';
import 'choices.js/public/assets/styles/choices.css';

import { COLOURS, COUNTRIES, main, optionTags, reportOnDemand } from '../page.js';

main.innerHTML = `
  <div class="field">
    <label for="country">Country</label>
    <select id="country"><option value="">Please choose</option>${optionTags(COUNTRIES)}</select>
  </div>
  <div class="field">
    <label for="colours">Colours</label>
    <select id="colours" multiple>${optionTags(COLOURS)}</select>
  </div>
  <div class="field"><label for="tags">Tags</label><input id="tags" type="text"></div>`;

for (const field of main.querySelectorAll('select, input')) {
  const choices = new Choices(field, { removeItemButton: true });
  reportOnDemand(field.id, () => choices.getValue(true));
}
