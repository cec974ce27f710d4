// Turns the pictures in an element a quarter clockwise, on the screen only.
export async function turnPictures(container) {
  for (const picture of container.querySelectorAll("img, canvas")) {
    await picture.decode?.().catch(() => {});
    const [width, height] = [picture.naturalWidth ?? picture.width, picture.naturalHeight ?? picture.height];
    if (!width || !height) continue;
    // A canvas takes up the room of the turned picture, which a CSS rotation would not.
    const turned = Object.assign(document.createElement("canvas"), { width: height, height: width, role: "img" });
    turned.ariaLabel = picture.alt ?? picture.ariaLabel;
    const pen = turned.getContext("2d");
    pen.translate(height, 0);
    pen.rotate(Math.PI / 2);
    pen.drawImage(picture, 0, 0, width, height);
    picture.replaceWith(turned);
  }
}
