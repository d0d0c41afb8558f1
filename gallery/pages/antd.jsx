import { Button, DatePicker, Form, Modal, Select, Slider, Spin, Table, Tree, Typography } from 'antd';
import { useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

import { COLOURS, COUNTRIES, main, numbered, options, products, report, searchCities } from '../page.js';

const FILES = [
  {
    key: 'documents',
    title: 'Documents',
    children: [
      { key: 'report', title: 'Report' },
      { key: 'budget', title: 'Budget' },
    ],
  },
  { key: 'pictures', title: 'Pictures', children: [{ key: 'harbour', title: 'Harbour' }] },
];

function CitySearch(props) {
  const [found, setFound] = useState([]);
  const [loading, setLoading] = useState(false);
  const latest = useRef('');
  async function onSearch(text) {
    latest.current = text;
    setFound([]);
    setLoading(true);
    const cities = await searchCities(text);
    if (latest.current !== text) return;
    setFound(options(cities));
    setLoading(false);
  }
  return (
    <Select
      {...props}
      showSearch={{ filterOption: false, onSearch }}
      placeholder="Type to search"
      options={found}
      notFoundContent={loading ? <Spin size="small" /> : 'No results found'}
    />
  );
}

function Products() {
  const [rows, setRows] = useState(products(3));
  const [asked, setAsked] = useState(null);
  function remove() {
    report('deleted', asked);
    setRows(rows.filter(({ name }) => name !== asked));
    setAsked(null);
  }
  const columns = [
    { title: 'Name', dataIndex: 'name' },
    { title: 'Price', dataIndex: 'price' },
    {
      title: 'Action',
      render: (_, { name }) => (
        <Button size="small" onClick={() => setAsked(name)}>
          Delete
        </Button>
      ),
    },
  ];
  return (
    <>
      <Typography.Title level={4}>Products</Typography.Title>
      <Table size="small" rowKey="name" columns={columns} dataSource={rows} pagination={false} scroll={{ y: 200 }} />
      <Modal title="Are you sure?" open={asked !== null} okText="Delete" onOk={remove} onCancel={() => setAsked(null)}>
        This cannot be undone.
      </Modal>
    </>
  );
}

function reportChanges(changed) {
  for (const [name, value] of Object.entries(changed)) report(name, value?.format?.('YYYY-MM-DD') ?? value);
}

createRoot(main).render(
  <>
    <Form labelCol={{ span: 4 }} initialValues={{ volume: 50 }} onValuesChange={reportChanges}>
      <Form.Item label="Country" name="country">
        <Select placeholder="Please select" options={options(COUNTRIES)} />
      </Form.Item>
      <Form.Item label="Room" name="room">
        <Select options={options(numbered('Room', 200))} />
      </Form.Item>
      <Form.Item label="Colours" name="colours">
        <Select mode="multiple" options={options(COLOURS)} />
      </Form.Item>
      <Form.Item label="City" name="city">
        <CitySearch />
      </Form.Item>
      <Form.Item label="Birthday" name="birthday">
        <DatePicker />
      </Form.Item>
      <Form.Item label="Volume" name="volume">
        <Slider />
      </Form.Item>
    </Form>
    <Tree.DirectoryTree treeData={FILES} onSelect={([key]) => report('file', key)} />
    <Products />
  </>,
);
