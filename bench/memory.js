import { readFileSync } from 'node:fs';

/**
 * The most memory that a process has held, in MB, or 0 once it has ended.
 * @param {number | undefined} pid
 */
export function peakMemory(pid) {
  try {
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}
