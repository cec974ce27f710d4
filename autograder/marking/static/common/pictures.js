// Turns the pictures in an element a quarter clockwise, on the screen only.
import { element } from "./dom.js";

export async function turnPictures(container) {
  for (const picture of container.querySelectorAll("img, canvas")) {
    // A picture that cannot be decoded has no size, and is passed over.
    await picture.decode?.().catch(() => {});
    const width = picture.naturalWidth ?? picture.width;
    const height = picture.naturalHeight ?? picture.height;
    if (width && height) picture.replaceWith(turned(picture, width, height));
  }
}

// A canvas takes up the room of the turned picture, which a CSS rotation would not.
function turned(picture, width, height) {
  const canvas = element("canvas", { width: height, height: width, role: "img" });
  canvas.ariaLabel = picture.alt ?? picture.ariaLabel;
  const context = canvas.getContext("2d");
  context.translate(height, 0);
  context.rotate(Math.PI / 2);
  context.drawImage(picture, 0, 0, width, height);
  return canvas;
}
