import { createRoot } from 'react-dom/client';
import { List } from 'react-window';

import { main, numbered, report } from '../page.js';

function Row({ index, names, style }) {
  return (
    <div style={{ ...style, display: 'flex', alignItems: 'center', justifyContent: 'space-between' }}>
      <span>{names[index]}</span>
      <button onClick={() => report('opened', index)}>Open</button>
    </div>
  );
}

const names = numbered('Ticket', 500);
createRoot(main).render(
  <>
    <h2>Tickets</h2>
    <List rowComponent={Row} rowCount={names.length} rowHeight={36} rowProps={{ names }} style={{ height: 400 }} />
  </>,
);
