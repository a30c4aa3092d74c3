// Draws runs and marks over a plot. Each layer takes the view and its own description from Python.

import { format, range, rowOf } from "./scene.js";

function pointsOf(track, layer, last) {
  const points = range(last + 1).map((row) => track.point(layer.at, row));
  return layer.perRate ? points.map(([step, rate]) => [step, rate / track.rate]) : points;
}

function markExit({ pen, frame }, track, layer, exit, colour, labelled) {
  pen.head(exit.from, exit.at, colour, 17);
  if (!labelled) return;
  const { x, y, width, height } = frame.box;
  const onLeft = exit.at[0] < x + width / 2;
  const clearOfThePath = exit.from[1] < exit.at[1] ? 16 : -16;
  const label = [exit.at[0] + (onLeft ? 16 : -16) * pen.scale, exit.at[1] + clearOfThePath * pen.scale];
  label[1] = Math.min(Math.max(label[1], y + 12 * pen.scale), y + height - 12 * pen.scale);
  const step = track.get("step", exit.index);
  const exact = step - track.get("step", exit.index - 1) === 1;
  pen.text(`leaves ${exact ? "at" : "by"} step ${step}`, label, {
    colour,
    align: onLeft ? "left" : "right",
    bold: true,
  });
}

/** The step that could not be taken, because nothing is finite where it lands. */
function markStop({ pen, frame }, track, here, colour) {
  if (!track.series.beyond) return;
  const there = [...rowOf(track.series.beyond, track.lane)];
  pen.lines(frame.trace([here, there]).strokes, { stroke: colour, width: 2.5, dashed: true });
  if (!frame.shows(there)) return;
  const arm = (quarter) => pen.toward(frame.pixel(there), ((quarter + 0.5) * Math.PI) / 2, 10);
  pen.lines(
    [
      [arm(0), arm(2)],
      [arm(1), arm(3)],
    ],
    { stroke: colour, width: 4 },
  );
}

function drawTrack(view, layer, track, isMain) {
  const { pen, frame } = view;
  const colour = layer.colour ?? track.series.colour;
  const dashed = layer.dashed ?? track.series.dashed;
  const all = pointsOf(track, layer, track.last);
  const taken = layer.whole ? all : all.slice(0, track.row + 1);
  if (taken.length < all.length) pen.lines(frame.trace(all).strokes, { stroke: colour, width: 2, alpha: 0.25 });
  const { strokes, exits } = frame.trace(taken);
  if (isMain && !layer.plain && !layer.whole) pen.lines(strokes, { stroke: "@paper", width: 5.5, alpha: 0.6 });
  pen.lines(strokes, { stroke: colour, width: layer.thin ? 1.5 : 3, dashed });
  if (isMain && !layer.whole && (!layer.plain || all.length <= 31)) {
    const spots = taken.slice(0, 120).filter((point) => frame.shows(point));
    pen.dots(
      spots.map((point) => frame.pixel(point)),
      3.2,
      { fill: colour },
    );
  }
  const here = all[track.row];
  if (isMain && !layer.plain && !layer.whole && frame.shows(all[0])) {
    pen.dots([view.dragged && all[0].length === 2 ? view.dragged : frame.pixel(all[0])], 7, {
      fill: "@paper",
      stroke: "@ink",
      width: 2.5,
    });
  }
  if (isMain && String(layer.at) === "x,y" && track.row === track.last && frame.shows(here))
    markStop(view, track, here, colour);
  if (frame.shows(here))
    pen.dots([frame.pixel(here)], layer.thin ? 4 : 6.5, { fill: colour, stroke: "@paper", width: 1.5 });
  else if (exits.length && !layer.whole) {
    // Name the step after which the run is never in view again, not the last time it flies across.
    const lastSeen = taken.findLastIndex((point) => frame.shows(point));
    const exit = exits.find(({ index }) => index > lastSeen) ?? exits.at(-1);
    markExit(view, track, layer, exit, colour, isMain && !layer.colour && here.length === 2);
  }
}

function path(view, layer) {
  const { pen, frame, ghost, tracks } = view;
  const alone = layer.colour || layer.mainOnly;
  if (ghost?.has(layer.at) && !alone && !layer.whole) {
    pen.lines(frame.trace(pointsOf(ghost, layer, ghost.last)).strokes, { stroke: "@faint", width: 2, alpha: 0.4 });
  }
  for (const track of (alone ? tracks.slice(0, 1) : tracks).toReversed()) {
    if (track.has(layer.at)) drawTrack(view, layer, track, track === tracks[0]);
  }
}

function segment({ pen, frame, tracks: [main] }, { from, to, colour, dashed }) {
  pen.lines(frame.trace([main.point(from), main.point(to)]).strokes, { stroke: colour, width: 2.5, dashed });
}

function arrow({ pen, frame, tracks: [main] }, { from, to, colour, label }) {
  const [stroke] = frame.trace([main.point(from), main.point(to)]).strokes;
  if (stroke) pen.arrow(stroke[0], stroke[1], colour, label);
}

function polygon({ pen, frame }, { points, colour }) {
  const corners = range(points.shape[0]).map((index) => frame.pixel([...rowOf(points, index)]));
  pen.polygon(corners, { fill: colour, alpha: 0.2 });
  pen.polygon(corners, { stroke: colour, width: 1.5 });
}

function star({ pen, frame }, { at }) {
  if (!frame.shows(at)) return;
  const corner = (index) => pen.toward(frame.pixel(at), ((index - 2.5) * Math.PI) / 5, index % 2 ? 5.5 : 14);
  pen.polygon(range(10).map(corner), { fill: "@optimum", stroke: "@paper", width: 1.5 });
}

/** For methods that do not simply follow the gradient: its direction, beside that of the step taken. */
function pull({ pen, frame, scene, tracks: [main] }, { label }) {
  const here = main.point(["x", "y"]);
  if (!scene.showsStep || main.row >= main.last || !frame.shows(here)) return;
  const from = frame.pixel(here);
  const [wide, tall] = frame.axes.map(({ range: [low, high] }) => high - low);
  const pointer = (dx, dy, colour, text, reach) => {
    const angle = Math.atan2((-dy / tall) * frame.box.height, (dx / wide) * frame.box.width);
    if (dx || dy) pen.arrow(from, pen.toward(from, angle, reach), colour, text);
  };
  const [gx, gy] = main.point(["gx", "gy"]).map((slope) => -scene.pullSign * slope);
  pointer(gx, gy, "@arrows", (scene.pullSign > 0 ? "−" : "+") + label, 64);
  if (main.get("step", main.row + 1) !== main.get("step") + 1) return;
  const [x, y] = main.point(["x", "y"], main.row + 1);
  pointer(x - here[0], y - here[1], "@ink", "step", 36);
}

function newton(view) {
  const [main] = view.tracks;
  if (!main.has(["newton"])) return;
  const [x, y] = main.point(["x", "y"]);
  const [dx, dy, ax, ay, bx, by] = main.get("newton");
  const size = Math.min(...view.frame.axes.map(({ range: [low, high] }) => high - low)) / 7;
  const rim = range(49).map((index) => {
    const [cos, sin] = [size * Math.cos((index * Math.PI) / 24), size * Math.sin((index * Math.PI) / 24)];
    return [x + cos * ax + sin * bx, y + cos * ay + sin * by];
  });
  view.pen.lines(view.frame.trace(rim).strokes, { stroke: "@newton", width: 2.5 });
  arrow(view, { from: [x, y], to: [x + dx, y + dy], colour: "@newton", label: "Newton" });
}

function tangent(view) {
  const [x, value, slope] = view.tracks[0].point(["x", "value", "gx"]);
  const [low, high] = view.frame.axes[0].range;
  const [from, to] = [-1, 1].map((side) => [x + (side * (high - low)) / 5, value + (side * slope * (high - low)) / 5]);
  segment(view, { from, to, colour: "@newton" });
}

function dial({ pen, frame, tracks: [main] }, { heading, marks, gradient }) {
  const centre = frame.pixel([0, 0]);
  const radius =
    Math.max(20, Math.min(frame.box.height / 2 - 20 * pen.scale, frame.box.width / 2 - 70 * pen.scale)) / pen.scale;
  const at = (degrees, distance) => pen.toward(centre, -heading - (degrees * Math.PI) / 180, distance);
  const theta = main.get("step");
  pen.dots([centre], radius, { stroke: "@contour", width: 2 });
  pen.polygon([centre, ...range(31).map((index) => at((theta * index) / 30, radius * 0.45))], {
    fill: "@path",
    alpha: 0.2,
  });
  marks.forEach((text, quarter) => {
    pen.lines([[at(90 * quarter, radius - 5), at(90 * quarter, radius + 5)]], { stroke: "@ink", width: 2 });
    const spot = at(90 * quarter, radius + 13);
    const side = (spot[0] - centre[0]) / pen.scale / radius;
    pen.text(text, spot, { align: Math.abs(side) < 0.3 ? "center" : side > 0 ? "left" : "right" });
  });
  if (gradient) pen.arrow(centre, at(0, radius - 6), "@ink");
  pen.arrow(centre, at(theta, radius - 6), "@path");
  pen.dots([at(theta, radius)], 8, { fill: "@path", stroke: "@paper", width: 2 });
}

function slider({ pen, frame, tracks }) {
  const [x] = frame.pixel([tracks[0].rate, 1]);
  const { y, width, height } = frame.box;
  if (x >= frame.box.x && x <= frame.box.x + width)
    pen.lines(
      [
        [
          [x, y],
          [x, y + height],
        ],
      ],
      { stroke: "@faint", dashed: true },
    );
  for (const { rate, verdict, series } of tracks) {
    const spot = [rate, Math.max(1, verdict?.arrival ?? NaN)];
    if (frame.shows(spot)) pen.dots([frame.pixel(spot)], 8, { stroke: series.colour, width: 2.5 });
  }
}

function basins({ pen, frame, online, tracks: [main] }, { cells, colours, rate }) {
  const [rows, columns] = cells.shape;
  if (rate === main.rate) {
    pen.image(columns, rows, frame.box, (put) =>
      cells.forEach((kind, index) =>
        put((rows - 1 - Math.floor(index / columns)) * columns + (index % columns), colours[kind], 0.42),
      ),
    );
    return;
  }
  const top = [frame.box.x + frame.box.width / 2, frame.box.y + 16 * pen.scale];
  const text = online ? `Release to map λ = ${format(main.rate, 6)}` : `Mapped only at λ = ${format(rate, 6)}`;
  pen.text(text, top, { bold: true, size: 16 });
}

export const LAYERS = { path, segment, arrow, polygon, star, pull, newton, tangent, dial, slider, basins };
