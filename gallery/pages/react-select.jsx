import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';

import { COLOURS, COUNTRIES, main, options, report, searchCities } from '../page.js';

createRoot(main).render(
  <>
    <div className="field">
      <label>Country</label>
      <Select options={options(COUNTRIES)} onChange={({ value }) => report('country', value)} />
    </div>
    <div className="field">
      <div className="caption">Colours</div>
      <Select
        isMulti
        options={options(COLOURS)}
        onChange={(chosen) =>
          report(
            'colours',
            chosen.map(({ value }) => value),
          )
        }
      />
    </div>
    <div className="field">
      <label htmlFor="city">City</label>
      <AsyncSelect
        inputId="city"
        loadOptions={(text) => searchCities(text).then(options)}
        onChange={({ value }) => report('city', value)}
      />
    </div>
    <div className="field">
      <label>Project</label>
      <Select isDisabled options={options(['Harbour'])} />
    </div>
  </>,
);
