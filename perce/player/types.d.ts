// What the player's parts share. The types of a scene come from perce/views/types.py.

type Numbers = Float64Array | Int32Array | Int16Array | Uint16Array | Uint8Array;
type Palette = Record<string, string>;
type XY = [number, number];
/** What one tick of the clock counts. */
type Unit = ClockSpec["unit"];

/** One moment: the clock is at `tick`, and has glided `mix` of the way there from `from`. */
type Frame = {
  tick: number;
  from: number;
  mix: number;
  unit: Unit;
  ended: boolean;
  playing?: boolean;
  /** Too fast to follow single steps. */
  fast?: boolean;
};

/** The colours and sizes to draw with. `unit` is 1 at a font size of 15 pixels, and no text is
 * below `smallest` units. */
type Look = { colours: Palette; unit: number; font: string; smallest: number };

type Box = { left: number; top: number; width: number; height: number };

/** A plot area in CSS pixels, with the maps between data and pixels. */
interface Axes extends Box {
  px(x: number): number;
  py(y: number): number;
  x(px: number): number;
  y(py: number): number;
}

/** Everything needed to draw on one plot, on the screen or in an export. */
type Surface = Look & { pen: CanvasRenderingContext2D; axes: Axes; exported?: boolean };

declare var Plotly: any;
