// The line to abt. The token comes after the address's #, and is kept only for this tab and this port.

/** @import { Command, Reply } from './messages.js' */

if (location.hash.length > 1) sessionStorage.setItem('token', location.hash.slice(1));
history.replaceState(null, '', '/');
const token = encodeURIComponent(sessionStorage.getItem('token') ?? 'none');
const headers = { authorization: `Bearer ${token}` };

/**
 * @param {Command} command
 * @returns {Promise<Reply>}
 */
export async function send(command) {
  const response = await fetch('/command', { method: 'POST', headers, body: JSON.stringify(command) });
  if (!response.ok) throw new Error(`abt answered with the status ${response.status}`);
  return response.json();
}

/**
 * Hands over each section that changes. Resolves when abt no longer answers, with whether it refused the token.
 * @param {(sections: object) => void} take
 */
export function follow(take) {
  const source = new EventSource(`/news/${token}`);
  source.onmessage = ({ data }) => take(JSON.parse(data));
  return new Promise((resolve) => {
    source.onerror = () => {
      resolve(source.readyState === EventSource.CLOSED);
      source.close();
    };
  });
}
