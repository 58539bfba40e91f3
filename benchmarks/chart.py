"""The speed-ups as an SVG bar chart. Its colours are middle tones, which read on light and on dark pages."""

from __future__ import annotations

from xml.sax.saxutils import escape

TITLE = "Speed-up over the fastest LangChain release"
TIMES = "\N{MULTIPLICATION SIGN}"
INK, ALONE, HOSTED = "#7b838d", "#2f81f7", "#d1782a"
WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 700, 180, 56, 56, 32, 12


def bar_chart(alone: dict[str, float], hosted: dict[str, float]) -> str:
    scale = (WIDTH - LEFT - RIGHT) / max(1, *alone.values(), *hosted.values())
    bottom = TOP + ROW * len(alone)
    shapes = [_text(LEFT, 18, TITLE, 'font-size="15" font-weight="bold"')]
    for x, colour, label in ((LEFT, ALONE, "langchain-compat alone"), (LEFT + 200, HOSTED, "hosted on langchain-core")):
        shapes += [_bar(x, 30, BAR, colour), _text(x + BAR + 6, 41, label)]
    for row, workload in enumerate(sorted(alone, key=alone.__getitem__, reverse=True)):
        y = TOP + ROW * row
        shapes.append(_text(LEFT - 10, y + BAR + 5, workload, 'text-anchor="end"'))
        for top, ratio, colour in ((y, alone[workload], ALONE), (y + BAR + 1, hosted[workload], HOSTED)):
            label_at = LEFT + max(ratio, 1) * scale + 5  # Clear of the line.
            shapes.append(_bar(LEFT, top, ratio * scale, colour))
            shapes.append(_text(label_at, top + BAR - 2, f"{ratio:.1f}{TIMES}", 'font-size="11"'))
    shapes.append(f'<path d="M{LEFT + scale:.1f} {TOP - 4}V{bottom + 2}" stroke="{INK}" stroke-dasharray="3 3"/>')
    shapes.append(_text(LEFT + scale - 4, bottom + 16, f"1{TIMES}: the fastest release at that workload"))
    frame = f'width="{WIDTH}" height="{bottom + 24}" viewBox="0 0 {WIDTH} {bottom + 24}"'
    style = f'font-family="Helvetica, Arial, DejaVu Sans, sans-serif" font-size="13" fill="{INK}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {frame} {style}>'
    return "\n".join([opening, f"<title>{TITLE}</title>", *shapes, "</svg>\n"])


def _bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{BAR}" rx="2" fill="{colour}"/>'


def _text(x: float, y: float, text: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}"{style and " "}{style}>{escape(text)}</text>'
