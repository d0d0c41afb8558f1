// Bundles each page of pages/ with its library, into dist/<library>.html.
// Usage: node gallery/build.js [library...]
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, parse } from 'node:path';

import { build } from 'esbuild';

const here = import.meta.dirname;
const dist = join(here, 'dist');
const chosen = process.argv.slice(2);
const pages = readdirSync(join(here, 'pages'))
  .map((file) => parse(file))
  .filter(({ name }) => chosen.length === 0 || chosen.includes(name));

/**
 * @param {string} name
 * @param {boolean} styled Whether the library came with a style sheet.
 */
const html = (name, styled) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gallery: ${name}</title>
<link rel="icon" href="data:,">
${styled ? `<link rel="stylesheet" href="${name}.css">` : ''}
<style>
  body { margin: 24px; font: 15px/1.4 sans-serif; }
  main { max-width: 760px; }
  .field { margin-bottom: 24px; }
  .field > label:first-child, .caption { display: block; margin-bottom: 6px; }
</style>
<main></main>
<script src="${name}.js"></script>
</html>
`;

if (chosen.length === 0) rmSync(dist, { recursive: true, force: true });
mkdirSync(dist, { recursive: true });

const entryPoints = pages.map(({ name, base }) => ({ in: `pages/${base}`, out: name }));
if (pages.some(({ name }) => name === 'monaco')) {
  entryPoints.push({ in: 'node_modules/monaco-editor/esm/vs/editor/editor.worker.js', out: 'monaco.worker' });
}
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints,
  outdir: 'dist',
  bundle: true,
  minify: true,
  metafile: true,
  jsx: 'automatic',
  define: { 'process.env.NODE_ENV': '"production"' },
  loader: { '.ttf': 'dataurl', '.svg': 'dataurl', '.png': 'dataurl' },
  logLevel: 'warning',
});
for (const { name } of pages) {
  writeFileSync(join(dist, `${name}.html`), html(name, `dist/${name}.css` in metafile.outputs));
}
