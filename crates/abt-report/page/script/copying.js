// The buttons that copy a case's link, and rows for a sheet.
import { linkTo } from "./address.js";
import { caseAround } from "./list.js";

/**
 * Says whether it could.
 * @param {string} text
 */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A report that is served over plain HTTP has only the older way.
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    const isCopied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return isCopied;
  }
}

/**
 * As spreadsheets paste them: tabs between cells, and quotes where a cell needs them.
 * @param {HTMLTableElement} table
 */
function rowsOf(table) {
  /** @param {string} text */
  const quoted = (text) => (/^"|[\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return [...table.rows]
    .map((row) => [...row.cells].map((cell) => quoted(cell.textContent ?? "")).join("\t"))
    .join("\n");
}

/** @param {MouseEvent} event */
export async function copyOnClick({ target }) {
  const button = target instanceof Element ? target.closest(".copy, .copy-link") : null;
  const [item, status] = [caseAround(button), button?.parentElement?.querySelector("[role=status]")];
  if (!item || !status) return;
  const table = button?.parentElement?.querySelector("table");
  const isCopied = await copy(table ? rowsOf(table) : linkTo(item));
  status.replaceChildren(isCopied ? "Copied." : table ? "The rows are selected: copy them with Ctrl+C." : linkTo(item));
  if (!isCopied) getSelection()?.selectAllChildren(table ?? status);
}
