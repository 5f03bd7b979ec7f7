#include "report/html_style.h"

#include <stddef.h>

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): a long rule takes several lines */
const char *const html_style[] = {
	/* Colours. Paper always gets the light ones. */
	":root { color-scheme: light; --paper: #fff; --ink: #1c2128; --muted: #59636e;"
	" --grid: #dfe3e8; --panel: #f3f5f7; --good: #17753a; --warn: #8f6200; --bad: #c4202b;"
	" --unsure: #7648c8; --trace0: #1f6bc4; --trace1: #c9590c; --trace2: #12857a;"
	" --trace3: #a1459c; }",
	"@media screen and (prefers-color-scheme: dark) { :root { color-scheme: dark;"
	" --paper: #12161c; --ink: #e4e9ef; --muted: #9ba6b2; --grid: #2d353f; --panel: #1c222a;"
	" --good: #54c673; --warn: #e0b040; --bad: #ff7b76; --unsure: #bb9af7; --trace0: #62a8f7;"
	" --trace1: #f59b55; --trace2: #45c4b5; --trace3: #e08fdb; } }",
	".good { color: var(--good); } .warn { color: var(--warn); } .bad { color: var(--bad); }",
	".unsure { color: var(--unsure); } .muted { color: var(--muted); }",
	".trace0 { color: var(--trace0); } .trace1 { color: var(--trace1); }",
	".trace2 { color: var(--trace2); } .trace3 { color: var(--trace3); }",

	/* Text. */
	"body { margin: 0; background: var(--paper); color: var(--ink);"
	" font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }",
	"main { max-width: 54rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; }",
	"h1, h2, h3 { line-height: 1.25; break-after: avoid; }",
	"h1 { font-size: 1.5rem; margin: 0 0 1rem; }",
	"h2 { font-size: 1.25rem; margin: 2.25rem 0 .75rem; padding-bottom: .35rem;"
	" border-bottom: 2px solid var(--grid); }",
	"h3 { font-size: 1.05rem; margin: 1.75rem 0 .5rem; }",
	"details { border-bottom: 1px solid var(--grid); } details details { margin-left: 1rem; }",
	"summary { padding: .5rem 0; cursor: pointer; }",
	"summary h2, summary h3 { display: inline; border: 0; font-size: 1.05rem; }",
	"summary h3 { font-size: .95rem; color: var(--muted); }",
	"p, ul, dl { margin: .6rem 0; } ul { padding-left: 1.25rem; }",
	".callout { padding: .55rem .9rem; border-left: 5px solid; border-radius: 4px;"
	" background: var(--panel); }",
	".callout strong { margin-right: .35rem; } .callout span { color: var(--ink); }",
	".callout small { display: block; margin-top: .3rem; font-size: .95rem; color: var(--ink); "
	"}",
	"h1 + .callout { padding: .9rem; font-size: 1.1rem; }",
	"h1 + .callout strong { display: block; font-size: 1.5rem; line-height: 1.3; }",
	"pre { padding: .7rem .9rem; border-radius: 4px; background: var(--panel);"
	" white-space: pre-wrap; }",
	"mark { background: none; color: var(--bad); font-weight: 700; }",
	"pre, td.code { font: .85rem/1.5 ui-monospace, monospace; }",
	"dl { display: grid; grid-template-columns: min(9rem, 30%) 1fr; gap: .2rem .75rem; }",
	"dt { color: var(--muted); } dd { margin: 0; }",

	/* Tables. One that is too wide for a phone scrolls by itself. */
	".table { margin: .9rem 0; overflow-x: auto; }",
	"table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; "
	"}",
	"th, td { padding: .25rem 1.1rem .25rem 0; border-bottom: 1px solid var(--grid);"
	" text-align: left; vertical-align: baseline; overflow-wrap: normal; }",
	"th:last-child, td:last-child { padding-right: 0; } td { white-space: nowrap; }",
	"th { color: var(--muted); font-weight: 600; vertical-align: bottom; }",
	"table:has(td[style]) .number { min-width: 3.4rem; padding: .25rem .45rem; text-align: "
	"center;"
	" print-color-adjust: exact; }",
	"table:has(td[style]) td.bad { background: var(--bad); color: var(--paper); }",
	"td.prose { white-space: normal; overflow-wrap: anywhere; } td.wraps { white-space: "
	"normal; }",
	".number { text-align: right; } td.bad, td.warn, td.unsure { font-weight: 600; }",

	/* A fleet's page is mostly tables, and its first screen is for the list of actions. */
	"main.wide { max-width: 84rem; padding-top: 1rem; } .wide h2 { margin-top: 1.25rem; }",
	".wide h1 { margin-bottom: .5rem; } .wide h1 + .callout { padding: .55rem .9rem; "
	"font-size: 1rem; }",
	".wide h1 + .callout strong { display: inline; font-size: 1.1rem; }",
	".wide td.prose { max-width: 19rem; } .wide td.prose:last-child { max-width: 36rem; }",
	".wide td.wraps { width: 1px; }",
	".wide td.prose { min-width: 8.5rem; } .wide th, .wide td { padding-right: .8rem; }",

	/* Charts. The padding is where the axes have their labels. */
	"figure { margin: 1.1rem 0; break-inside: avoid; }",
	"figcaption { font-size: .9rem; } figcaption span { margin-left: .8rem; white-space: "
	"nowrap; }",
	"figcaption i { display: inline-block; width: .7rem; height: .7rem; margin-right: .3rem;"
	" border-radius: 2px; background: currentColor; print-color-adjust: exact; }",
	"figure div { padding: 22px 16px 40px 58px; } .rows div { padding-left: 12px; }",
	".spread { display: inline-block; vertical-align: top; width: min(26.5rem, 100%);"
	" margin: .5rem 0; } .spread div { padding: 20px 34px 22px 16px; }",
	".spread p { margin: 0 1rem 0 0; font-size: .8rem; color: var(--bad); }",
	"svg { display: block; overflow: visible; font-size: 12px; fill: currentColor; }",
	"text { fill: var(--muted); stroke: var(--paper); stroke-width: 3px; paint-order: stroke; "
	"}",
	"text.name { fill: var(--ink); font-size: 13px; stroke-width: 5px; }",
	"tspan { fill: var(--muted); }",
	".middle { text-anchor: middle; } .end { text-anchor: end; }",
	".grid { stroke: var(--grid); } .axis { stroke: var(--muted); }",
	".rule { stroke: var(--muted); stroke-dasharray: 5 4; }",
	".stroke { fill: none; stroke: currentColor; stroke-width: 1.75; stroke-linecap: round;"
	" stroke-linejoin: round; vector-effect: non-scaling-stroke; }",
	".band { opacity: .22; } .stretch { color: var(--warn); fill: currentColor; opacity: .25; "
	"}",
	".whisker { stroke: var(--ink); stroke-width: 2; }",
	".interval { stroke: currentColor; stroke-width: 3; stroke-linecap: round; }",

	"@media print { body { font-size: 12px; } main { max-width: none; padding: 0; }"
	" .table { overflow: visible; } table, pre, td.code { font-size: 10.5px; }"
	" details::details-content { content-visibility: visible; }"
	" tr, pre, .callout { break-inside: avoid; } }",
	NULL,
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
