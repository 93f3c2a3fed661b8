"""The one palette. The first two classes' blue and orange stay apart under every common colour
blindness. Classes also differ by shape: see player/plots/symbols.js."""

LIGHT = {
    "background": "#ffffff",
    "surface": "#f4f5f9",
    "text": "#191c29",
    "muted": "#565c70",
    "grid": "#e6e8f0",
    "border": "#cfd3e0",
    "accent": "#5440d6",
    "line": "#191c29",
    "answer": "#007a5a",
    "error": "#c4134f",
}
DARK = {
    "background": "#11131c",
    "surface": "#1c1f2d",
    "text": "#eef0f8",
    "muted": "#a7adc2",
    "grid": "#262a3b",
    "border": "#3b4057",
    "accent": "#a99cff",
    "line": "#ffffff",
    "answer": "#3fdcab",
    "error": "#ff6f9c",
}
CLASS_COLOURS = {
    "light": "#0b6fc2 #d96400 #2b8a1f #b02fa8 #8a5a2b #008c9e #8f8300 #3b3f8f #d1477a #5f6877",
    "dark": "#56b4f5 #ffa142 #79d65f #e98ae0 #cfa274 #45d9d9 #e8dc4f #8f95ff #ff9db8 #b4bccc",
}
RUN_COLOURS = {
    "light": ("#5440d6", "#007a5a", "#b8259b", "#191c29", "#8a6d00", "#00788f"),
    "dark": ("#a99cff", "#3fdcab", "#ff85e0", "#ffffff", "#e8d24a", "#52dcf2"),
}
"""For runs shown together, which also differ by the dashes of their lines."""
PALETTE = {
    mode: colours
    | {f"class{k}": colour for k, colour in enumerate(CLASS_COLOURS[mode].split())}
    | {f"run{k}": colour for k, colour in enumerate(RUN_COLOURS[mode])}
    for mode, colours in (("light", LIGHT), ("dark", DARK))
}
