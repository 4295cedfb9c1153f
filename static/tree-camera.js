// Pan and zoom. A scene's point (x, y) is at (x * scale + this.x, y * scale + this.y) in the frame.

const LARGEST = 4;
const LARGEST_FIT = 1.5;
const DRAG = 5; // pixels that a pointer moves before a click becomes a drag
const KEPT = 80; // pixels of the scene that always stay in the frame
const BORDER = 24; // pixels between the frame and something brought into it

const between = (number, least, most) => Math.max(least, Math.min(number, most));

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  moved = false; // whether the user has placed the scene, so that it should stay where it is
  content = { width: 1, height: 1 };
  #pointers = new Map();
  #dragged = false;

  constructor(frame, stage) {
    this.frame = frame;
    this.stage = stage;
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.#press(event));
    frame.addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      frame.addEventListener(type, (event) => this.#release(event));
    }
    frame.addEventListener("dragstart", (event) => event.preventDefault());
    frame.addEventListener("click", (event) => this.#swallowClickAfterDrag(event), true);
    // One finger may scroll the page; two belong to the tree.
    const keepPinch = (event) => event.touches.length > 1 && event.cancelable && event.preventDefault();
    frame.addEventListener("touchmove", keepPinch, { passive: false });
  }

  get size() {
    return this.frame.getBoundingClientRect();
  }

  /** The scale at which the whole scene is in the frame. */
  get fitting() {
    const { width, height } = this.size;
    return Math.min(width / this.content.width, height / this.content.height, LARGEST_FIT) || 1;
  }

  /** Show the scene at a scale: centred where it fits, and otherwise around a point, with no empty side. */
  frameAround(x, y, scale) {
    const along = (room, length, at) =>
      length <= room ? (room - length) / 2 : between(room / 2 - at, room - length, 0);
    const { width, height } = this.size;
    this.scale = scale;
    this.moved = false;
    this.#moveTo(
      along(width, this.content.width * scale, x * scale),
      along(height, this.content.height * scale, y * scale),
    );
  }

  panBy(right, down) {
    this.moved = true;
    this.#moveTo(this.x + right, this.y + down);
  }

  /** Zoom about a point of the frame, by default its middle. */
  zoomBy(factor, x = this.size.width / 2, y = this.size.height / 2) {
    const smallest = Math.min(this.fitting / 2, this.scale);
    const change = between(this.scale * factor, smallest, LARGEST) / this.scale;
    this.scale *= change;
    this.panBy((x - this.x) * (1 - change), (y - this.y) * (1 - change));
  }

  /** Pan as little as brings a rectangle of the scene into the frame. */
  reveal({ x, y, width, height }) {
    const along = (room, start, length) => {
      if (start >= 0 && start + length <= room) return 0;
      return between(0, BORDER - start, room - BORDER - start - length);
    };
    const right = along(this.size.width, this.x + x * this.scale, width * this.scale);
    const down = along(this.size.height, this.y + y * this.scale, height * this.scale);
    if (right || down) this.panBy(right, down);
  }

  #moveTo(x, y) {
    const along = (at, room, length) => between(at, Math.min(KEPT, length) - length, room - Math.min(KEPT, length));
    const { width, height } = this.size;
    this.x = along(x, width, this.content.width * this.scale);
    this.y = along(y, height, this.content.height * this.scale);
    this.stage.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }

  #point(event) {
    const { left, top } = this.size;
    return { x: event.clientX - left, y: event.clientY - top };
  }

  #wheel(event) {
    if (event.ctrlKey || event.metaKey) {
      const { x, y } = this.#point(event);
      const pixels = event.deltaY * (event.deltaMode ? 16 : 1);
      this.zoomBy(Math.exp(-between(pixels, -25, 25) / 100), x, y);
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.panBy(-event.deltaX, 0);
    } else {
      return;
    }
    event.preventDefault();
  }

  #press(event) {
    if (event.button !== 0) return;
    if (!this.#pointers.size) this.#dragged = false;
    this.#pointers.set(event.pointerId, this.#point(event));
  }

  #drag(event) {
    const before = this.#pointers.get(event.pointerId);
    if (!before) return;
    const now = this.#point(event);
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (!this.#dragged && distance(now, before) < DRAG) return;
    this.#dragged = true;
    this.frame.setPointerCapture(event.pointerId);
    this.frame.classList.add("dragging");
    this.#pointers.set(event.pointerId, now);
    const share = 1 / this.#pointers.size;
    this.panBy((now.x - before.x) * share, (now.y - before.y) * share);
    const other = [...this.#pointers.values()].find((point) => point !== now);
    if (other && distance(before, other)) {
      this.zoomBy(distance(now, other) / distance(before, other), (now.x + other.x) / 2, (now.y + other.y) / 2);
    }
  }

  #release(event) {
    this.#pointers.delete(event.pointerId);
    if (!this.#pointers.size) this.frame.classList.remove("dragging");
  }

  #swallowClickAfterDrag(event) {
    if (!this.#dragged || !event.detail) return;
    event.preventDefault();
    event.stopPropagation();
  }
}
