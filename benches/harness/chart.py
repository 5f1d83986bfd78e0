"""The chart of the cells, as SVG."""
import math
import pathlib

LEFT, TOP, ROW, WIDTH, MOST = 150, 56, 20, 520, 64
TARGET = 2


def x(ratio):
    return LEFT + WIDTH * min(max(math.log(ratio, MOST), 0), 1)


def draw(path, rows):
    """Each row is a label, and the best peer's CPU over ours and over the floor's."""
    bottom = TOP + ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {LEFT + WIDTH + 30} {bottom + 30}" '
        'font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="12" y="22" font-size="14" font-weight="bold">'
        "Times less server CPU per request than the best peer</text>",
        '<text x="12" y="40" fill="#555">Bars: mcp-prompt. Circles: the floor, which parses nothing. '
        "Dashed: the target. Log scale.</text>",
    ]
    for tick in (2**power for power in range(int(math.log2(MOST)) + 1)):
        stroke = 'stroke="#b33" stroke-dasharray="4 3"' if tick == TARGET else 'stroke="#ddd"'
        parts.append(f'<path d="M{x(tick):.0f} {TOP - 4}V{bottom}" {stroke}/>')
        parts.append(f'<text x="{x(tick):.0f}" y="{bottom + 16}" text-anchor="middle">{tick}x</text>')
    for index, (label, ours, floor) in enumerate(rows):
        y = TOP + ROW * index
        parts.append(f'<text x="{LEFT - 8}" y="{y + 12}" text-anchor="end">{label}</text>')
        parts.append(f'<rect x="{LEFT}" y="{y + 1}" width="{x(ours) - LEFT:.0f}" height="14" fill="#9cc3e8"/>')
        parts.append(f'<text x="{LEFT + 4}" y="{y + 12}">{ours:.1f}</text>')
        parts.append(f'<circle cx="{x(floor):.0f}" cy="{y + 8}" r="3.5" fill="none" stroke="#222"/>')
    pathlib.Path(path).write_text("\n".join(parts) + "\n</svg>\n")
