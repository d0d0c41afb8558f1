import { install } from './agent.js';

if (!(Symbol.for('abt.agent') in window)) install();
