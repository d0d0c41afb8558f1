import {
  Autocomplete,
  FormControl,
  FormControlLabel,
  InputLabel,
  MenuItem,
  Select,
  Slider,
  Stack,
  Switch,
  TextField,
  Typography,
} from '@mui/material';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { DatePicker } from '@mui/x-date-pickers/DatePicker';
import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
import { SimpleTreeView } from '@mui/x-tree-view/SimpleTreeView';
import { TreeItem } from '@mui/x-tree-view/TreeItem';
import { createRoot } from 'react-dom/client';

import { COLOURS, COUNTRIES, main, numbered, options, report } from '../page.js';

function List({ name, label, items, ...rest }) {
  return (
    <FormControl fullWidth>
      <InputLabel id={`${name}-label`}>{label}</InputLabel>
      <Select labelId={`${name}-label`} label={label} onChange={(event) => report(name, event.target.value)} {...rest}>
        {options(items).map(({ label, value }) => (
          <MenuItem key={value} value={value}>
            {label}
          </MenuItem>
        ))}
      </Select>
    </FormControl>
  );
}

createRoot(main).render(
  <Stack spacing={3}>
    <List name="country" label="Country" items={COUNTRIES} defaultValue="" />
    <List name="colours" label="Colours" items={COLOURS} defaultValue={[]} multiple />
    <Autocomplete
      options={numbered('Room', 60)}
      onChange={(_, room) => report('room', room)}
      renderInput={(params) => <TextField {...params} label="Room" />}
    />
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <DatePicker label="Birthday" onChange={(date) => report('birthday', date?.format('YYYY-MM-DD'))} />
    </LocalizationProvider>
    <div>
      <Typography id="volume-label" gutterBottom>
        Volume
      </Typography>
      <Slider
        aria-labelledby="volume-label"
        defaultValue={50}
        valueLabelDisplay="auto"
        onChange={(_, volume) => report('volume', volume)}
      />
    </div>
    <FormControlLabel label="Newsletter" control={<Switch onChange={(_, on) => report('newsletter', on)} />} />
    <SimpleTreeView onSelectedItemsChange={(_, item) => report('file', item)}>
      <TreeItem itemId="documents" label="Documents">
        <TreeItem itemId="report" label="Report" />
        <TreeItem itemId="budget" label="Budget" />
      </TreeItem>
      <TreeItem itemId="pictures" label="Pictures">
        <TreeItem itemId="harbour" label="Harbour" />
      </TreeItem>
    </SimpleTreeView>
  </Stack>,
);
