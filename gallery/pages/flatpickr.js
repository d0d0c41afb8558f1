import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';

import { main, report } from '../page.js';

main.innerHTML = `
  <div class="field"><label for="birthday">Birthday</label><input id="birthday" placeholder="Select a date"></div>
  <div class="field"><label for="arrival">Arrival</label><input id="arrival"></div>`;

flatpickr('#birthday', { onChange: (_, date) => report('birthday', date) });
flatpickr('#arrival', {
  altInput: true,
  altFormat: 'F j, Y',
  defaultDate: '2030-06-10',
  onChange: (_, date) => report('arrival', date),
});
