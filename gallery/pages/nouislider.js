import { create } from 'nouislider';
import 'nouislider/dist/nouislider.css';

import { main, reportOnDemand } from '../page.js';

main.innerHTML = `
  <div class="field"><label>Volume</label><div id="volume"></div></div>
  <div class="field"><label>Budget</label><div id="budget"></div></div>`;

const format = { to: Math.round, from: Number };
const sliders = {
  volume: { start: 50, step: 1, range: { min: 0, max: 100 } },
  budget: { start: 2000, step: 250, range: { min: 1000, max: 10000 } },
};
for (const [id, scale] of Object.entries(sliders)) {
  const slider = create(document.getElementById(id), { ...scale, format, connect: 'lower' });
  reportOnDemand(id, () => slider.get());
}
