// One frame's labels while a person edits them. Boxes are left, top, width and height, in the picture's pixels.

const SMALLEST_PX = 4;
// With no other ball to go by: a ball is about a fortieth of a picture that shows the whole table.
const USUAL_SHARE = 1 / 40;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const centreOf = ({ box_px: [left, top, width, height] }) => [left + width / 2, top + height / 2];

export class Draft {
  #history = [];

  constructor(frame) {
    this.frame = frame;
    this.labels = frame.labels.toSorted((a, b) => a.box_px[0] - b.box_px[0]);
    this.index = 0;
  }

  get chosen() { return this.labels[this.index]; }
  get edited() { return this.#history.length > 0; }

  // Call before each change that Undo should take back as one.
  remember() { this.#history.push({ labels: this.labels, index: this.index }); }
  undo() { Object.assign(this, this.#history.pop()); }

  choose(step) { this.index = (this.index + step + this.labels.length) % this.labels.length || 0; }
  rename(name) { this.labels = this.labels.with(this.index, { ...this.chosen, name }); }

  remove() {
    this.labels = this.labels.toSpliced(this.index, 1);
    this.choose(0);
  }

  add(centre) {
    const distance = label => Math.hypot(...centreOf(label).map((value, axis) => value - centre[axis]));
    const [nearest] = this.labels.toSorted((a, b) => distance(a) - distance(b));
    const side = nearest ? Math.max(...nearest.box_px.slice(2)) : Math.max(...this.frame.size_px) * USUAL_SHARE;
    this.index = this.labels.length;
    this.labels = [...this.labels, { name: "ball", box_px: [0, 0, side, side], by: "person" }];
    this.place(centre);
  }

  shift(step) { this.place(centreOf(this.chosen).map((value, axis) => value + step[axis])); }

  place(centre, growth = 0) {
    const limits = this.frame.size_px;
    const sides = this.chosen.box_px.slice(2).map((side, axis) => clamp(side + growth, SMALLEST_PX, limits[axis]));
    const corner = sides.map((side, axis) => clamp(centre[axis] - side / 2, 0, limits[axis] - side));
    this.labels = this.labels.with(this.index, { ...this.chosen, box_px: [...corner, ...sides] });
  }
}
