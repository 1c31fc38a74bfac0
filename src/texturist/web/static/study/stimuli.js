// Loading stimuli ahead of time, and showing them at their true size.
import { el } from "../dom.js";
import { request } from "./server.js";

const LARGEST_VIDEO = [800, 512]; // pixels; a larger one is shown reduced, to fit a laptop
const loaded = new Map();

export function preload(name) {
  if (!loaded.has(name)) {
    const located = (blob) => ({ url: URL.createObjectURL(blob), type: blob.type });
    loaded.set(name, request(`stimuli/${name}`).then(located));
  }
  return loaded.get(name);
}

export function forgetAllBut(names) {
  const kept = new Set(names);
  for (const [name, file] of loaded) {
    if (kept.has(name)) continue;
    loaded.delete(name);
    file.then(({ url }) => URL.revokeObjectURL(url));
  }
}

// An image or a video that is decoded, and so can be on the very next frame.
export async function media(name) {
  const { url, type } = await preload(name);
  if (type.startsWith("image")) {
    const image = el("img", { src: url, alt: "", draggable: false });
    // Asked to decode hundreds at once, a browser may decline for some that it can well draw.
    await image.decode().catch((error) => image.naturalWidth || Promise.reject(error));
    return image;
  }
  const video = el("video", { src: url, muted: true, loop: true, playsInline: true });
  await new Promise((resolve, reject) => {
    video.onloadeddata = resolve;
    video.onerror = () => reject(new Error("This browser cannot play the study's videos. Please tell the researcher."));
  });
  return video;
}

// One device pixel for each of its own, or the width in degrees that the study asks for.
export function trueSize(node, display) {
  const own = [node.naturalWidth ?? node.videoWidth, node.naturalHeight ?? node.videoHeight];
  const tangent = (degrees) => Math.tan((degrees * Math.PI) / 360);
  const reduction = node.videoWidth ? Math.min(1, ...own.map((side, n) => LARGEST_VIDEO[n] / side)) : 1;
  const width = display.degrees ? (display.pixels_per_degree * tangent(display.degrees)) / tangent(1) : reduction * own[0];
  const sides = own.map((side) => Math.round((side * width) / own[0]) / devicePixelRatio);
  [node.style.width, node.style.height] = sides.map((side) => `${side}px`);
  node.className = display.degrees || reduction < 1 ? "stimulus" : "stimulus exact";
  return sides[0];
}

// Centring can leave a stimulus between two device pixels, where it would be blended.
// Returns whether all of it is inside the window.
export function snap(node) {
  node.style.left = node.style.top = "0";
  const box = node.getBoundingClientRect();
  const gap = (at) => `${Math.round(at * devicePixelRatio) / devicePixelRatio - at}px`;
  [node.style.left, node.style.top] = [gap(box.left), gap(box.top)];
  const { clientWidth, clientHeight } = document.documentElement;
  return box.left >= 0 && box.top >= 0 && box.right <= clientWidth && box.bottom <= clientHeight;
}
