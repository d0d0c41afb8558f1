import { TabulatorFull as Tabulator } from 'tabulator-tables';
import 'tabulator-tables/dist/css/tabulator.css';

import { main, products, report } from '../page.js';

main.innerHTML = '<h2>Products</h2><div id="table"></div>';

const table = new Tabulator('#table', {
  height: 400,
  layout: 'fitColumns',
  data: products(300),
  columns: [
    { title: 'Name', field: 'name' },
    { title: 'Price', field: 'price', editor: 'number' },
    { title: 'In stock', field: 'inStock', formatter: 'tickCross' },
  ],
});
table.on('cellEdited', (cell) => report(cell.getField(), `${cell.getData().name}: ${cell.getValue()}`));
table.on('rowClick', (_, row) => report('clicked', row.getData().name));
