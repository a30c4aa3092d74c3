// From a plot's coordinates to its pixels, with lines cut where they leave the axes.
// This is the only file that reads plotly's computed layout.

const FAR = 1e9;
const FARTHEST = 1e300;
// From further away than this, rounding could misplace a line by more than a pixel.
const PRECISE = 1e12;
const isInside = (unit) => unit.every((share) => share >= -1e-9 && share <= 1 + 1e-9);

/** The point of the line through a and b whose coordinate on one axis is `side`, or null if rounding hides it. */
function crossing(a, b, axis, side) {
  const [near, far] = Math.abs(a[axis] - side) <= Math.abs(b[axis] - side) ? [a, b] : [b, a];
  if (near.some((share, index) => index !== axis && Math.abs(share) > PRECISE)) return null;
  const t = (side - near[axis]) / (far[axis] - near[axis]);
  return near.map((share, index) => (index === axis ? side : share + t * (far[index] - share)));
}

/** The ends of the part of a segment that lies in the unit box. */
function cut(a, b) {
  const ends = [a, b];
  if (isInside(a) && isInside(b)) return ends;
  // The longest axis goes first, which brings the others within reach.
  const span = (axis) => Math.abs(b[axis] - a[axis]);
  for (const axis of [...a.keys()].sort((one, other) => span(other) - span(one))) {
    const sides = ends.map((end) => Math.min(1, Math.max(0, end[axis])));
    if (sides[0] === sides[1] && ends.every((end) => end[axis] !== sides[0])) return null;
    for (const end of [0, 1]) {
      if (ends[end][axis] !== sides[end]) ends[end] = crossing(...ends, axis, sides[end]);
      if (!ends[end]) return null;
    }
  }
  return ends.every(isInside) ? ends : null;
}

class Frame {
  constructor(axes, project, box) {
    Object.assign(this, { axes, project, box });
  }

  unit(point) {
    return point.map((value, index) => {
      const { range, type } = this.axes[index];
      const share = ((type === "log" ? Math.log10(value) : value) - range[0]) / (range[1] - range[0]);
      return Math.min(FARTHEST, Math.max(-FARTHEST, share));
    });
  }

  /** A very distant point is pulled in along its own direction, since a canvas would lose it. */
  pixel(point) {
    const shares = this.unit(point);
    const pull = Math.min(1, FAR / Math.max(...shares.map(Math.abs)));
    return this.project(shares.map((share) => share * pull));
  }

  shows(point) {
    return isInside(this.unit(point));
  }

  /** The visible strokes of a line, and each place where it leaves: {from, at, index}. */
  trace(points) {
    const units = points.map((point) => this.unit(point));
    const [strokes, exits] = [[], []];
    let open = null;
    for (let index = 1; index < units.length; index++) {
      const [a, b] = [units[index - 1], units[index]];
      const kept = cut(a, b);
      if (!kept) {
        open = null;
        continue;
      }
      if (!open) strokes.push((open = [this.project(kept[0])]));
      open.push(this.project(kept[1]));
      if (isInside(b)) continue;
      const size = Math.hypot(...a.map((share, axis) => b[axis] - share));
      const before = kept[1].map((share, axis) => share - (0.01 * (b[axis] - a[axis])) / size);
      exits.push({ from: this.project(before), at: open.at(-1), index });
      open = null;
    }
    return { strokes, exits };
  }

  /** For flat plots: the point under a pixel, held within the axes. */
  pointAt([x, y]) {
    const shares = [(x - this.box.x) / this.box.width, 1 - (y - this.box.y) / this.box.height];
    return this.axes.map(({ range, type }, index) => {
      const value = range[0] + Math.min(1, Math.max(0, shares[index])) * (range[1] - range[0]);
      const digits = 2 - Math.floor(Math.log10(Math.abs(range[1] - range[0])));
      const rounded = digits >= 0 && digits < 100 ? value.toFixed(digits) : value.toPrecision(4);
      return type === "log" ? 10 ** value : Number(rounded);
    });
  }
}

export const sceneOf = (plot) => plot._fullLayout?.scene?._scene;

export function frameOf(plot) {
  const { xaxis, yaxis, scene, width, height } = plot._fullLayout;
  if (!scene) {
    const box = { x: xaxis._offset, y: yaxis._offset, width: xaxis._length, height: yaxis._length };
    return new Frame([xaxis, yaxis], ([x, y]) => [box.x + x * box.width, box.y + (1 - y) * box.height], box);
  }
  const axes = [scene.xaxis, scene.yaxis, scene.zaxis];
  const { dataScale, glplot } = sceneOf(plot);
  const { model, view, projection } = glplot.cameraParams;
  const times = (m, v) => v.map((_, row) => m[row] * v[0] + m[row + 4] * v[1] + m[row + 8] * v[2] + m[row + 12] * v[3]);
  const project = (unit) => {
    const scaled = axes.map(({ range }, index) => (range[0] + unit[index] * (range[1] - range[0])) * dataScale[index]);
    const [x, y, , w] = times(projection, times(view, times(model, [...scaled, 1])));
    return [((1 + x / w) / 2) * width, ((1 - y / w) / 2) * height];
  };
  return new Frame(axes, project, { x: 0, y: 0, width, height });
}
