import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';

import { main, products, report } from '../page.js';

main.innerHTML = '<h2>Products</h2><div id="grid" style="height: 500px"></div>';

function orderButton({ data }) {
  const button = document.createElement('button');
  button.textContent = 'Order';
  button.addEventListener('click', () => report('ordered', data.name));
  return button;
}

ModuleRegistry.registerModules([AllCommunityModule]);
createGrid(main.querySelector('#grid'), {
  rowData: products(1000),
  defaultColDef: { flex: 1 },
  columnDefs: [
    { field: 'name' },
    { field: 'price', editable: true },
    { field: 'inStock', headerName: 'In stock', editable: true },
    { headerName: 'Action', cellRenderer: orderButton },
  ],
  onCellValueChanged: ({ data, colDef, newValue }) => report(colDef.field, `${data.name}: ${newValue}`),
  onRowClicked: ({ data }) => report('clicked', data.name),
});
