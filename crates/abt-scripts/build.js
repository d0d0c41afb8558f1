// Bundles each script into dist/. With --check it only tells whether dist/ is up to date.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

/** The scripts that start before the page's own, and can keep the built-ins that old libraries replace. */
const EARLY = ['agent', 'watcher'];
const SCRIPTS = [...EARLY, 'audit', 'player', 'record', 'replay', 'scan', 'storage', 'worker'];

const folder = fileURLToPath(new URL('.', import.meta.url));

/** @param {string} script */
function bundle(script) {
  const { outputFiles } = buildSync({
    absWorkingDir: folder,
    entryPoints: [`js/${script}/main.js`],
    inject: EARLY.includes(script) ? ['js/dom/builtins.js'] : [],
    bundle: true,
    write: false,
    format: 'iife',
    globalName: 'script',
    banner: { js: '(() => {' },
    footer: { js: 'return script; })()' },
    target: ['chrome120', 'firefox126', 'safari17.4'],
    // Each document parses its scripts anew.
    minify: true,
    lineLimit: 200,
    // At a class field, Firefox gives up its quick first pass, and parses each function around the class again.
    supported: { 'class-field': false },
  });
  return outputFiles[0].text;
}

for (const script of SCRIPTS) {
  const [path, code] = [`${folder}dist/${script}.js`, bundle(script)];
  if (!process.argv.includes('--check')) {
    writeFileSync(path, code);
  } else if (readFileSync(path, 'utf8') !== code) {
    console.error(`${path} is out of date. Run \`npm run build\`.`);
    process.exitCode = 1;
  }
}
