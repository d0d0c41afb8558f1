import Sortable from 'sortablejs';

import { main, reportOnDemand } from '../page.js';

const cards = (...names) => names.map((name) => `<div class="card" data-id="${name}">${name}</div>`).join('');

main.innerHTML = `
  <style>
    .cards { padding: 8px; background: #eee; }
    .card { padding: 12px; border: 1px solid #ccc; background: white; }
  </style>
  <h2>To do</h2><div id="todo" class="cards">${cards('Plan', 'Build', 'Ship')}</div>
  <h2>Done</h2><div id="done" class="cards">${cards('Sketch')}</div>`;

for (const list of main.querySelectorAll('.cards')) {
  const sortable = Sortable.create(list, { group: 'tasks', animation: 150 });
  reportOnDemand(list.id, () => sortable.toArray());
}
