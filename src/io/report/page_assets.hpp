#pragma once

#include <string_view>

namespace cairn {

/// The curves' colours are Okabe and Ito's, which colour-blind readers can tell apart. The curve of
/// x is wider, so that it shows beside an equal y.
inline constexpr std::string_view page_style = R"css(
:root { --ink: #1c2530; --soft: #5a6675; --line: #dfe3e8; --wash: #f5f7f9; color-scheme: light }
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { max-width: 1140px; margin: 0 auto; padding: 32px 28px 48px; color: var(--ink); background: #fff;
  font: 15px/1.45 system-ui, "Segoe UI", Helvetica, Arial, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 30px; line-height: 1.2 }
h2 { margin: 40px 0 6px; padding-bottom: 6px; font-size: 20px; border-bottom: 1px solid var(--line);
  break-after: avoid }
p { margin: 6px 0 14px; color: var(--soft); break-after: avoid }
nav { display: flex; flex-wrap: wrap; gap: 2px 18px; margin-bottom: 20px; font-size: 14px }
a { color: #0072b2; text-decoration: none }
footer { margin-top: 40px; color: var(--soft); font-size: 13px }
pre { margin: 0 0 12px; padding: 12px; overflow-x: auto; background: var(--wash); font-size: 12px }
.verdicts { display: grid; gap: 6px; margin: 0; padding: 0; list-style: none }
.verdicts li { position: relative; padding: 9px 14px 9px 44px; border-radius: 6px;
  background: var(--wash) }
.verdicts li::before { content: "i"; position: absolute; left: 13px; top: 10px; width: 20px;
  border-radius: 50%; background: #5a6675; color: #fff; font: bold 13px/20px sans-serif;
  text-align: center }
.verdicts .good { background: #eef8f2 } .verdicts .good::before { content: "\2713"; background: #1a7f4b }
.verdicts .warning { background: #fff6e0 } .verdicts .warning::before { content: "!"; background: #a86a00 }
.verdicts .bad { background: #fdecea } .verdicts .bad::before { content: "\d7"; background: #c0301f }
dl { display: flex; flex-wrap: wrap; gap: 12px 40px; margin: 22px 0 0 }
dt { color: var(--soft); font-size: 13px } dd { margin: 0; font-size: 20px; font-weight: 600 }
.two, .three { display: grid; gap: 20px 24px; align-items: start;
  grid-template-columns: repeat(2, minmax(0, 1fr)) }
.three { gap: 12px 16px; margin: 4px 0 14px; grid-template-columns: repeat(3, minmax(0, 1fr)) }
@media screen and (max-width: 720px) { .two, .three { grid-template-columns: minmax(0, 1fr) } }
figure { margin: 0; break-inside: avoid }
figcaption { display: flex; justify-content: space-between; gap: 8px; margin-bottom: 4px; font-size: 14px }
figure p { margin: 2px 0 0; font-size: 14px }
figcaption output { color: var(--soft) }
.view { position: relative; border: 1px solid var(--line); border-radius: 6px; overflow: hidden }
.view img { display: block; width: 100%; height: auto }
.triad { position: absolute; left: 0; bottom: 0; width: 76px; border-radius: 50%; background: #fffc }
.triad path { stroke: var(--soft) }
.triad text { dominant-baseline: middle }
.scale { height: 10px; margin-top: 8px; border-radius: 2px }
.marks { display: grid; grid-template-columns: 1fr auto 1fr; color: var(--soft); font-size: 12px }
.marks :last-child { text-align: right }
.chart svg { display: block; width: 100% }
svg text { fill: var(--soft); font-size: 11px; text-anchor: middle }
svg .y { text-anchor: end; dominant-baseline: middle }
.grid { stroke: #eaedf0 } .zero { stroke: #aab2bc } .cursor { stroke: var(--soft) }
path.limit { stroke: var(--c); stroke-dasharray: 5 4 }
polyline { fill: none; stroke: var(--c); stroke-width: 1.3; stroke-linejoin: round; stroke-linecap: round }
.three polyline.c0 { stroke-width: 2.6 } .three polyline:only-of-type { stroke-width: 1.3 }
.legend { display: flex; flex-wrap: wrap; justify-content: center; gap: 0 14px; font-size: 13px }
.legend i { display: inline-block; width: 14px; height: 3px; margin-right: 5px; vertical-align: middle;
  background: var(--c) }
.legend output { font-weight: 600 }
.c0 { --c: #0072b2 } .c1 { --c: #d55e00 } .c2 { --c: #009e73 } .c3 { --c: #cc79a7 } .c4 { --c: #56b4e9 }
.c5 { --c: #e69f00 } .c6 { --c: #222 } .c7 { --c: #999 } .limit { --c: #c0301f }
.scroll { overflow-x: auto; margin-bottom: 12px; break-inside: avoid }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 5px 10px; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap }
th { color: var(--soft); font-weight: 600; white-space: normal; overflow-wrap: normal }
tr > :first-child { min-width: 7em; padding-left: 0; text-align: left; white-space: pre-wrap }
.bar { width: 50vw; max-width: 640px } .bar i { display: block; height: 12px; background: #0072b2 }
details { border-bottom: 1px solid var(--line) }
summary { padding: 6px 0; cursor: pointer; break-after: avoid }
summary .name { font-weight: 600; white-space: pre-wrap }
summary small { margin-left: 10px; color: var(--soft) }
@media print { nav { display: none } body { padding: 0 } }
)css";

/// Reads the curves off under the pointer. The page is whole without it.
inline constexpr std::string_view page_script = R"js(
for (const figure of document.querySelectorAll('.chart:not(.loop)')) {
  const svg = figure.querySelector('svg');
  const [time, ...values] = figure.querySelectorAll('output');
  const curves = svg.querySelectorAll('polyline');
  const cursor = svg.appendChild(document.createElementNS(svg.namespaceURI, 'path'));
  cursor.classList.add('cursor');
  const read = (axis, place) => {
    const [low, high, start, end] = axis.split(' ').map(Number);
    const value = low + (high - low) * (place - start) / (end - start);
    const unit = 10 ** Math.floor(Math.log10(high - low) - 2.5);  // the drawing holds no more digits
    return Math.round(value / unit) * unit;
  };
  const text = value => {
    const size = Math.abs(value), rounded = Number(value.toPrecision(4));
    return size > 0 && (size < 1e-3 || size >= 1e6) ? rounded.toExponential() : String(rounded);
  };
  svg.addEventListener('pointermove', event => {
    const [, , start, end] = svg.dataset.time.split(' ').map(Number);
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const x = Math.min(Math.max(at.x, start), end);
    const [, , bottom, top] = svg.dataset.value.split(' ');
    cursor.setAttribute('d', `M${x} ${top}V${bottom}`);
    time.value = 'time ' + text(read(svg.dataset.time, x));
    curves.forEach((curve, c) => {
      const points = Array.from(curve.points);
      const after = points.find(point => point.x >= x) ?? points.at(-1);
      const before = points.filter(point => point.x < x).at(-1) ?? after;
      if (!after) return;
      const share = after.x > before.x ? (x - before.x) / (after.x - before.x) : 0;
      const value = read(svg.dataset.value, before.y + share * (after.y - before.y));
      values[c].value = text(svg.dataset.log === '1' ? Number((10 ** value).toPrecision(2)) : value);
    });
  });
  svg.addEventListener('pointerleave', () => {
    cursor.removeAttribute('d');
    for (const output of [time, ...values]) output.value = '';
  });
}
)js";

}  // namespace cairn
