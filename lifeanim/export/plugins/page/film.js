"use strict";

/** The frames in the page, which it paints on a canvas. packing.py describes their bytes. */
class Film {
  constructor(canvas) {
    this.context = canvas.getContext("2d");
    this.image = this.context.createImageData(canvas.width, canvas.height);
    this.colours = new Uint32Array(this.image.data.buffer);
    this.indices = new Uint8Array(this.colours.length);
    this.groups = [...document.querySelectorAll("script[data-first]")];
    this.firsts = this.groups.map((group) => Number(group.dataset.first));
    this.unpacked = new Map(); // the patches of the groups in use, as promises
    this.painted = { group: -1, patch: -1 };
  }

  /** Paint a frame, and return its patch. Wait for one call before making the next. */
  async paint(frame) {
    const { group, patches, patch } = await this.find(frame);
    const goesOn = group === this.painted.group && patch >= this.painted.patch;
    const wanted = patches.slice(goesOn ? this.painted.patch + 1 : 0, patch + 1);
    let [top, bottom] = [Infinity, 0];
    for (const one of wanted.filter((one) => one.height)) {
      this.apply(one);
      [top, bottom] = [Math.min(top, one.y), Math.max(bottom, one.y + one.height)];
    }
    if (bottom) this.present(patches[0].palette, top, bottom);
    this.painted = { group, patch };
    for (const other of this.unpacked.keys()) if (Math.abs(other - group) > 1) this.unpacked.delete(other);
    if (group + 1 < this.groups.length) this.patchesOf(group + 1);
    return patches[patch];
  }

  /** Return the first frame of the next picture or generation, or of the previous one. */
  async neighbour(frame, direction) {
    const { group, patches, patch } = await this.find(frame);
    if (direction > 0) return patches[patch + 1]?.frame ?? this.firsts[group + 1] ?? Infinity;
    const before = await this.find(Math.max(patches[patch].frame - 1, 0));
    return before.patches[before.patch].frame;
  }

  async find(frame) {
    const group = this.firsts.findLastIndex((first) => first <= frame);
    const patches = await this.patchesOf(group);
    return { group, patches, patch: patches.findLastIndex((patch) => patch.frame <= frame) };
  }

  patchesOf(group) {
    if (!this.unpacked.has(group)) this.unpacked.set(group, this.unpack(this.groups[group].textContent));
    return this.unpacked.get(group);
  }

  async unpack(base64) {
    const text = atob(base64), bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    const inflating = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
    const buffer = await new Response(inflating).arrayBuffer();
    const view = new DataView(buffer), patches = [];
    let at = 0;
    const take = (Numbers, count) => {
      const numbers = new Numbers(buffer, at, count);
      at += (numbers.byteLength + 3) & ~3;
      return numbers;
    };
    const palette = take(Uint32Array, take(Uint32Array, 1)[0]), Pixels = palette.length ? Uint8Array : Uint32Array;
    while (at < buffer.byteLength) {
      const frame = view.getUint32(at, true), generation = view.getBigInt64(at + 4, true);
      at += 12;
      const [x, y, width, height, rows, columns, isXor] = take(Uint16Array, 8);
      const lengths = take(Uint16Array, rows + columns), pixels = take(Pixels, rows * columns);
      patches.push({ frame, generation, x, y, width, height, rows, columns, isXor, lengths, pixels, palette });
    }
    return patches;
  }

  apply({ x, y, width, rows, columns, isXor, lengths, pixels, palette }) {
    const target = palette.length ? this.indices : this.colours;
    const stride = this.image.width, line = new target.constructor(width);
    let start = y * stride + x;
    for (let row = 0; row < rows; row++) {
      let any = 0;
      for (let column = 0, at = 0; column < columns; column++) {
        const value = pixels[row * columns + column];
        for (const end = at + lengths[rows + column]; at < end; at++) line[at] = value;
        any |= value;
      }
      for (let copy = 0; copy < lengths[row]; copy++, start += stride) {
        if (!isXor) target.set(line, start);
        else if (any) for (let at = 0; at < width; at++) target[start + at] ^= line[at];
      }
    }
  }

  present(palette, top, bottom) {
    const { colours, indices, image } = this, end = palette.length && bottom * image.width;
    for (let at = top * image.width; at < end; at++) colours[at] = palette[indices[at]];
    this.context.putImageData(image, 0, 0, 0, top, image.width, bottom - top);
  }
}
