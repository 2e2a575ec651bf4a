#pragma once

// clang-format off
#define REPORT_STYLE \
    ":root { color-scheme: light dark; --ink: #1b1a21; --muted: #62606b; --line: #e8e6e3;" \
    "  --ground: #f7f6f4; --card: #fff }\n" \
    "@media (prefers-color-scheme: dark) { :root { --ink: #f1f0f4; --muted: #a6a3b0;" \
    "  --line: #34323c; --ground: #141318; --card: #1f1e25 } }\n" \
    "* { box-sizing: border-box; margin: 0 }\n" \
    "body { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; max-width: 62rem;" \
    "  margin: auto; padding: 1rem; font: 1rem/1.5 system-ui, sans-serif; color: var(--ink);" \
    "  background: var(--ground); overflow-wrap: break-word }\n" \
    "header, section, .figures div { border-radius: 18px; padding: clamp(1rem, 3vw, 1.5rem) }\n" \
    "section, .figures div { background: var(--card); border: 1px solid var(--line) }\n" \
    "header { color: #fff; padding-block: 2rem }\n" \
    ".good { background: #11683f } .unsure { background: #1f4f8f }\n" \
    ".struggled { background: #93480b } .broken { background: #b42318 }\n" \
    "h1 { font-size: clamp(1.5rem, 4vw, 2.1rem); line-height: 1.2; margin: .4rem 0 .7rem }\n" \
    "h2 { font-size: 1.1rem; margin-bottom: .25rem }\n" \
    "section p, dt, dd + dd, thead, footer { color: var(--muted); font-size: .875rem }\n" \
    ".figures { display: grid; gap: 1rem; grid-template-columns: repeat(3, minmax(0, 1fr)) }\n" \
    "@media (max-width: 40rem) { .figures { grid-template-columns: repeat(2, minmax(0, 1fr)) } }\n" \
    "dt + dd { font-size: clamp(1.25rem, 4vw, 2rem); font-weight: 700; line-height: 1.3 }\n" \
    "ul { padding-left: 1.2rem } li { margin-top: .35rem }\n" \
    ".checks { list-style: none; padding: 0 } .checks b { color: #1f9d61; margin-right: .5rem }\n" \
    ".checks .breach, .checks .breach b { color: #e0402f; font-weight: 700 }\n" \
    ".plot { position: relative; height: 13rem; margin: 1.5rem .75rem 2rem 4rem; font-size: .72rem;" \
    "  color: var(--muted); white-space: nowrap }\n" \
    ".plot svg, .plot span { position: absolute }\n" \
    ".plot svg { width: 100%; height: 100%; overflow: visible }\n" \
    "polyline { fill: none; stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke }\n" \
    ".y { width: 100%; border-top: 1px solid var(--line) }\n" \
    ".y span { right: 100%; padding-right: .4rem; transform: translateY(-50%) }\n" \
    ".x { height: 100% } .x span { top: 100%; padding-top: .3rem; transform: translateX(-50%) }\n" \
    ".opening { z-index: 1; border-left: 1px dashed var(--ink); color: var(--ink); font-weight: 600 }\n" \
    ".legend { display: flex; flex-wrap: wrap; gap: 0 1.1rem; padding: 0; list-style: none; font-size: .8rem }\n" \
    ".legend i { display: inline-block; width: 1rem; margin-right: .35rem; border-top: .6rem solid }\n" \
    ".legend .dashed { border-top: 2px dashed; vertical-align: middle }\n" \
    ".scrolls { overflow-x: auto; margin-top: .75rem }\n" \
    "table { width: 100%; border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums }\n" \
    "th, td { padding: .4rem 0 .4rem 1rem; text-align: right; white-space: nowrap; font-weight: 400;" \
    "  border-bottom: 1px solid var(--line) }\n" \
    "th:first-child { padding-left: 0; text-align: left }\n" \
    "footer { padding: 0 .5rem 1rem }\n"
// clang-format on
