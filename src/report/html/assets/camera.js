// Which part of the world the map shows.
/* exported Camera */

const PIXELS_PER_M = { least: 1e-5, most: 10 };
/** Kept free around what is framed. */
const BORDER_PX = 32;

class Camera {
  /** @param {Element} svg */
  constructor(svg) {
    this.svg = svg;
    this.centre = [0, 0];
    this.pixelsPerM = 1;
    this.size = [1, 1];
    /** @type {(() => void) | null} Shows the same in another size, until the user moves the view. */
    this.reframe = null;
  }

  resize() {
    this.measure();
    this.reframe?.();
  }

  measure() {
    this.size = [this.svg.clientWidth, this.svg.clientHeight];
  }

  /**
   * @param {Pos[]} places @param {number} leastM The view is at least this wide and high.
   * @param {number} [coveredPx] The width of what lies over the map's left.
   */
  frame(places, leastM, coveredPx = 0) {
    this.measure();
    const [width, height] = [0, 1].map((axis) => {
      const least = places.reduce((it, pos) => Math.min(it, pos[axis]), Infinity);
      const most = places.reduce((it, pos) => Math.max(it, pos[axis]), -Infinity);
      this.centre[axis] = (least + most) / 2;
      return Math.max(most - least, leastM);
    });
    const fitting = Math.min((this.size[0] - coveredPx - 2 * BORDER_PX) / width, (this.size[1] - 2 * BORDER_PX) / height);
    this.pixelsPerM = Math.max(PIXELS_PER_M.least, fitting);
    this.pan(coveredPx / 2, 0);
    this.reframe = () => this.frame(places, leastM, coveredPx);
  }

  /** @param {number} factor @param {number[]} [point] What is at this point of the screen stays there. */
  zoom(factor, point = this.size.map((length) => length / 2)) {
    const dx = this.size[0] / 2 - point[0];
    const dy = this.size[1] / 2 - point[1];
    this.pan(dx, dy);
    this.pixelsPerM = Math.min(PIXELS_PER_M.most, Math.max(PIXELS_PER_M.least, this.pixelsPerM * factor));
    this.pan(-dx, -dy);
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.reframe = null;
    this.centre = [this.centre[0] - dx / this.pixelsPerM, this.centre[1] + dy / this.pixelsPerM];
  }

  /** Moves only if the place is out of sight. @param {Pos} pos @param {number} coveredPx */
  reveal(pos, coveredPx) {
    const [x, y] = this.onScreen(pos);
    const [width, height] = this.size;
    if (x < coveredPx + BORDER_PX || x > width || y < 0 || y > height) this.pan((width + coveredPx) / 2 - x, height / 2 - y);
  }

  /** @param {Pos} pos @returns {number[]} */
  onScreen([x, y]) {
    const { size, centre, pixelsPerM } = this;
    return [size[0] / 2 + (x - centre[0]) * pixelsPerM, size[1] / 2 - (y - centre[1]) * pixelsPerM];
  }
}
