import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['target/', 'reports/', '**/node_modules/', '**/vendor/', '**/*.min.js'] },
  js.configs.recommended,
  { files: ['crates/**/*.js', 'actions/**/*.js'], languageOptions: { globals: globals.browser } },
  { files: ['*.js', 'bench/**/*.js', 'scripts/**/*.js'], languageOptions: { globals: globals.node } },
];
