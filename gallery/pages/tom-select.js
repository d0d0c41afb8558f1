import TomSelect from 'tom-select';
import 'tom-select/dist/css/tom-select.default.css';

import { COLOURS, main, optionTags, report } from '../page.js';

main.innerHTML = `
  <div class="field"><label for="country">Country</label><select id="country" placeholder="Pick a country"></select></div>
  <div class="field">
    <label for="colours">Colours</label>
    <select id="colours" multiple>${optionTags(COLOURS)}</select>
  </div>`;

new TomSelect('#country', {
  options: [
    { value: 'dk', text: 'Denmark', capital: 'Copenhagen' },
    { value: 'no', text: 'Norway', capital: 'Oslo' },
    { value: 'se', text: 'Sweden', capital: 'Stockholm' },
  ],
  render: {
    option: ({ text, capital }, escape) => `<div><div>${escape(text)}</div><small>${escape(capital)}</small></div>`,
  },
  onChange: (value) => report('country', value),
});
new TomSelect('#colours', { plugins: ['remove_button'], onChange: (values) => report('colours', values) });
