import assert from 'node:assert/strict';
import { test } from 'node:test';
import { siteOf } from '../js/dom/address.js';

test('a site has one label before its suffix, which is one label unless a known site says more', () => {
  const known = ['example.co.uk', 'shop.s3.amazonaws.com'];
  const sites = {
    'www.example.com': 'example.com',
    'api.example.co.uk': 'example.co.uk',
    'example.co.uk': 'example.co.uk',
    'shop.s3.amazonaws.com': 'shop.s3.amazonaws.com',
    localhost: 'localhost',
    '10.0.0.1': '10.0.0.1',
  };
  for (const [host, site] of Object.entries(sites)) assert.equal(siteOf(host, known), site);
  for (const host of ['ads.co.uk', 'myexample.co.uk']) assert.notEqual(siteOf(host, known), 'example.co.uk');
});
