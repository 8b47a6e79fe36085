// A query's rows as a file that a spreadsheet opens correctly, with no cell run as a formula.

const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r]/;
const BYTE_ORDER_MARK = "\uFEFF"; // Without it, Excel doesn't read UTF-8.

export const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export function download({ columns, rows }, name) {
  const lines = [columns, ...rows].map((row) => `${row.map(cell).join()}\r\n`);
  const href = URL.createObjectURL(new Blob([BYTE_ORDER_MARK, ...lines], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.csv` }).click();
  URL.revokeObjectURL(href);
}

function cell(value) {
  if (value === null || typeof value === "number") return value ?? "";
  const text = asText(value);
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}
