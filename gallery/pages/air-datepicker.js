import AirDatepicker from 'air-datepicker';
import 'air-datepicker/air-datepicker.css';
import english from 'air-datepicker/locale/en';

import { main, report } from '../page.js';

main.innerHTML = '<div class="field"><div class="caption">Arrival</div><input id="arrival" readonly></div>';

new AirDatepicker('#arrival', {
  // The locales are CommonJS modules.
  locale: english.default,
  startDate: new Date(2030, 5, 10),
  autoClose: true,
  onSelect: ({ date, datepicker }) => report('arrival', date && datepicker.formatDate(date, 'yyyy-MM-dd')),
});
