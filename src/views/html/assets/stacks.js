// All sampled stacks, in depth-first order. Each holds only the keys that it does not share with the one before, so
// that a pass over them all takes a step for each node of the call tree, however deep that is.

export class Stacks {
  /**
   * @param {Uint32Array} shared By stack: how many keys it starts with that the one before also starts with.
   * @param {Uint32Array} starts By stack, and one more: where in `keys` its other keys are.
   * @param {Uint32Array} keys
   */
  constructor(shared, starts, keys) {
    this.count = shared.length;
    this.shared = shared;
    this.starts = starts;
    this.keys = keys;
    this.deepest = 0;

    /** By stack: the last one before it that shares less, and so holds the last of its shared keys. */
    this.lenders = new Uint32Array(this.count);
    for (let stack = 0; stack < this.count; stack++) {
      let lender = stack - 1;
      while (shared[stack] > 0 && shared[lender] >= shared[stack]) lender = this.lenders[lender];
      this.lenders[stack] = lender;
      this.deepest = Math.max(this.deepest, this.depth(stack));
    }
  }

  /** @param {number} stack */
  depth(stack) {
    return this.shared[stack] + this.starts[stack + 1] - this.starts[stack];
  }

  /**
   * @param {number} stack
   * @param {number} depth From 0, for the root.
   */
  keyAt(stack, depth) {
    while (this.shared[stack] > depth) stack = this.lenders[stack];
    return this.keys[this.starts[stack] + depth - this.shared[stack]];
  }

  /**
   * The same stacks with other keys.
   * @param {Uint32Array} keyOf
   * @param {boolean} joinsRepeats Whether a key that follows itself is left out.
   */
  rekeyed(keyOf, joinsRepeats) {
    const { count, shared, starts, keys } = this;
    const [newShared, newStarts] = [new Uint32Array(count), new Uint32Array(count + 1)];
    const newKeys = new Uint32Array(keys.length);
    const [depthAfter, keyAfter] = [new Uint32Array(this.deepest + 1), new Int32Array(this.deepest + 1).fill(-1)];
    let size = 0;
    for (let stack = 0; stack < count; stack++) {
      let depth = shared[stack];
      let last = keyAfter[depth];
      const offset = (newShared[stack] = depthAfter[depth]) - size;
      for (let at = starts[stack], end = starts[stack + 1]; at < end; at++) {
        const key = keyOf[keys[at]];
        newKeys[size] = key;
        size += +(key !== last || !joinsRepeats);
        keyAfter[++depth] = last = key;
        depthAfter[depth] = size + offset;
      }
      newStarts[stack + 1] = size;
    }
    return new Stacks(newShared, newStarts, newKeys.subarray(0, size));
  }
}

/**
 * @typedef {object} Samples
 * @property {Stacks} stacks Their keys are frames.
 * @property {Uint32Array} threads By stack. Like frames, they are numbered through all profiles.
 * @property {Float64Array} weights By stack.
 * @property {number} firstOfBase Where the base profile's stacks start; without one, their count.
 */

/** @param {string} base64 */
async function gunzipped(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  // TypeScript 4.8 does not declare it.
  const inflater = new (/** @type {any} */ (window).DecompressionStream)("gzip");
  return new Uint8Array(await new Response(new Response(bytes).body?.pipeThrough(inflater)).arrayBuffer());
}

class Unpacker {
  /** @param {Profile[]} profiles */
  constructor(profiles) {
    const count = profiles.reduce((sum, profile) => sum + profile.stackCount, 0);
    this.shared = new Uint32Array(count);
    this.starts = new Uint32Array(count + 1);
    this.keys = new Uint32Array(profiles.reduce((sum, profile) => sum + profile.nodeCount, 0));
    this.threads = new Uint32Array(count);
    this.weights = new Float64Array(count);
    this.done = { stacks: 0, frames: 0, threads: 0 };
    this.bytes = new Uint8Array();
    this.offset = 0;
  }

  number() {
    let number = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = this.bytes[this.offset++];
      number |= (byte & 0x7f) << shift;
    }
    return number;
  }

  /**
   * @param {Profile} profile
   * @param {Uint8Array} bytes
   */
  add(profile, bytes) {
    Object.assign(this, { bytes, offset: 0 });
    const { keys, done } = this;
    /** @type {number[][]} Each frame's, and then the roots. */
    const callees = Array.from({ length: profile.frameCount + 1 }, () => []);
    const path = [profile.frameCount];
    for (let stack = done.stacks; stack < done.stacks + profile.stackCount; stack++) {
      this.threads[stack] = done.threads + this.number();
      this.weights[stack] = profile.weights[this.number()];
      let depth = (this.shared[stack] = this.number());
      const end = (this.starts[stack + 1] = this.starts[stack] + this.number());
      for (let at = this.starts[stack], frame = path[depth]; at < end; at++) {
        const known = callees[frame];
        const place = this.number();
        if (place === known.length) known.push(this.number());
        path[++depth] = frame = known[place];
        keys[at] = done.frames + frame;
      }
    }
    done.stacks += profile.stackCount;
    done.frames += profile.frameCount;
    done.threads += profile.threads.length;
  }
}

/**
 * @param {Profile[]} profiles
 * @returns {Promise<Samples>}
 */
export async function unpack(profiles) {
  const unpacker = new Unpacker(profiles);
  for (const profile of profiles) unpacker.add(profile, await gunzipped(profile.stacks));
  const { shared, starts, keys, threads, weights } = unpacker;
  return { stacks: new Stacks(shared, starts, keys), threads, weights, firstOfBase: profiles[0].stackCount };
}
