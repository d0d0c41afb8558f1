import $ from 'jquery';
import addSelect2 from 'select2';
import 'select2/dist/css/select2.css';

import { COLOURS, COUNTRIES, main, optionTags, reportOnDemand } from '../page.js';

main.innerHTML = `
  <div class="field">
    <label for="country">Country</label>
    <select id="country"><option></option>${optionTags(COUNTRIES)}</select>
  </div>
  <div class="field">
    <label for="colours">Colours</label>
    <select id="colours" multiple>${optionTags(COLOURS)}</select>
  </div>
  <div class="field"><label for="city">City</label><select id="city"></select></div>`;

addSelect2(window, $);
$('#country').select2({ width: '100%', placeholder: 'Select a country' });
$('#colours').select2({ width: '100%' });
$('#city').select2({
  width: '100%',
  minimumInputLength: 2,
  ajax: {
    url: '/cities',
    delay: 250,
    processResults: (cities) => ({ results: cities.map((text) => ({ id: text, text })) }),
  },
});
for (const list of main.querySelectorAll('select')) {
  reportOnDemand(list.id, () =>
    $(list)
      .select2('data')
      .map(({ id }) => id),
  );
}
