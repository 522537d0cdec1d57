// The style sheet and script inside report.html.
#pragma once

namespace smartest {

inline constexpr const char* report_css = R"css(
:root { color-scheme: light dark; --page: #fff; --text: #1c2128; --quiet: #5b6572; --rule: #dde2e8;
  --card: #f5f7fa; --bar: #a9b8cb; --less: #0b7a55; --more: #c2410c; --accent: #2563c9;
  --tile: 87%; --group: 73%; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161c; --text: #e3e8ee; --quiet: #98a3b1; --rule: #2c343f; --card: #1a2029;
    --bar: #4b5b70; --less: #45cf9d; --more: #fb9a5b; --accent: #74a9ff;
    --tile: 21%; --group: 32%; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
main { max-width: 66rem; margin: auto; padding: 1.5rem 1.25rem 4rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; margin: 0 0 1rem; }
h2 { font-size: 1.15rem; margin: 2.2rem 0 .2rem; }
h3 { font-size: inherit; font-weight: normal; margin: 0; }
code { font: 13px ui-monospace, monospace; }
.lead { margin: 0 0 .6rem; }
.lead, small, h3, th, .head { color: var(--quiet); }
.less { color: var(--less); }
.more { color: var(--more); }
.result { font-weight: 600; font-size: 1.15rem; }
.note { border-left: 3px solid var(--accent); padding-left: .7rem; }
.why { white-space: pre-wrap; }
.cards { display: flex; flex-wrap: wrap; gap: 1rem; }
.card { flex: 1 1 18rem; background: var(--card); border-radius: 8px; padding: .9rem 1.1rem; }
.card strong { font-size: 2rem; }
table { width: 100%; border-collapse: collapse; }
th { font-weight: normal; text-align: left; }
td, th { padding: .25rem .5rem; vertical-align: baseline; }
td { border-top: 1px solid var(--rule); }
.n { text-align: right; white-space: nowrap; }
summary, button { cursor: pointer; }
button { font: inherit; color: inherit; background: none; border: 0; padding: 0; }
input { font: inherit; width: 100%; padding: .4rem .6rem; margin-bottom: .4rem; color: inherit;
  background: var(--card); border: 1px solid var(--rule); border-radius: 6px; }
.tall, .bytes { max-height: 50rem; overflow: auto; }
.row { display: grid; grid-template-columns: minmax(12rem, 1fr) 6rem repeat(2, 5.6rem) repeat(3, 4.6rem);
  align-items: center; padding: .22rem .5rem; border-top: 1px solid var(--rule); }
.unsearched .row { grid-template-columns: minmax(12rem, 1fr) 10rem repeat(2, 6.4rem); }
.unsearched .row > b:nth-of-type(odd) { display: none; }
.row code { word-break: break-all; }
.row b { font-weight: inherit; text-align: right; white-space: nowrap; }
.row u { display: flex; height: .6rem; margin-left: .6rem; }
.row i { background: var(--bar); }
.row i[class] { background: currentColor; }
.head, .total, thead { position: sticky; background: var(--page); }
.head, thead { top: 0; border: 0; }
.total { bottom: 0; font-weight: 600; }
summary.row:hover, .bytes details[open] { background: var(--card); }
summary.row > span::before { content: "▸ "; color: var(--quiet); }
details[open] > summary.row > span::before { content: "▾ "; }
.bytes details > p { margin: .2rem 1.8rem .4rem; }
details .rows span { padding-left: 1.3rem; }
.treemap { position: relative; aspect-ratio: 1000 / 560; container-type: inline-size; }
.treemap div { position: absolute; overflow: hidden; overflow-wrap: normal; padding: 0;
  text-indent: .3cqw; font-size: 1.15cqw; line-height: 1.7cqw; outline: 1px solid var(--page);
  background: hsl(var(--hue) 55% var(--tile)); }
.treemap small { font-size: inherit; color: inherit; opacity: .75; }
.treemap .own { --hue: 214; }
.treemap .library { --hue: 28; }
.treemap .rest { background: var(--rule); }
.treemap .group { background: hsl(var(--hue) 55% var(--group)); font-weight: 600;
  white-space: nowrap; text-overflow: ellipsis; }
.treemap div:hover { filter: brightness(1.08); }
svg { width: 100%; }
svg text { fill: var(--quiet); font-size: 12px; }
svg path { fill: none; }
svg circle { fill: var(--accent); }
.grid { stroke: var(--rule); }
.level { stroke: var(--quiet); stroke-dasharray: 5 4; }
.curve { stroke: var(--accent); stroke-width: 2; }
@media (max-width: 50rem) {
  .row { grid-template-columns: minmax(9rem, 1fr) repeat(5, 4.4rem); min-width: 32rem; }
  .unsearched .row { grid-template-columns: minmax(9rem, 1fr) repeat(2, 4.4rem); min-width: 0; }
  .row u { display: none; }
}
@media print { .tall, .bytes { max-height: none; } }
)css";

inline constexpr const char* report_script = R"js(
const rowOf = item => item.querySelector(':scope > summary') ?? item;

function sortRows(table, column, direction) {
  for (const rows of table.querySelectorAll('.rows')) {
    const keyed = [...rows.children].map(item => {
      const text = rowOf(item).children[column].textContent;
      return {item, key: column ? Number(text.replaceAll(',', '')) : text};
    });
    keyed.sort((a, b) => direction * (column ? a.key - b.key : a.key.localeCompare(b.key)));
    for (const {item} of keyed) rows.append(item);
  }
}

for (const head of document.querySelectorAll('.head')) {
  [...head.children].forEach((cell, column) => {
    // Sizes start with the largest; names and changes with the least.
    let direction = /Before|After|Flash|RAM/.test(cell.textContent) ? 1 : -1;
    cell.onclick = () => sortRows(head.parentNode, column, direction = -direction);
  });
}

const filter = document.querySelector('input');
filter.hidden = false;
filter.oninput = () => {
  const query = filter.value.trim().toLowerCase();
  const matches = element => element.textContent.toLowerCase().includes(query);
  let opened = 0;
  for (const file of filter.nextSibling.querySelectorAll('details')) {
    const whole = [...file.querySelectorAll('summary code, p')].some(matches);
    let found = false;
    for (const row of file.lastChild.children) {
      row.hidden = !whole && !matches(row.firstChild);
      found ||= !row.hidden;
    }
    file.hidden = !whole && !found;
    file.open = !whole && found && ++opened <= 50;
  }
};
)js";

}  // namespace smartest
