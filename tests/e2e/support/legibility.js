// Every visible text of the page, as [text, its size in pixels on the screen, its WCAG contrast].
(() => {
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  // Of the colours painted one over another.
  function luminance(colours) {
    for (const colour of colours) {
      paint.fillStyle = colour;
      paint.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...paint.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  const found = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data: text, parentElement: element } = walker.currentNode;
    if (!text.trim() || !element.checkVisibility({ visibilityProperty: true })) continue;
    const backgrounds = [];
    let size = parseFloat(getComputedStyle(element).fontSize);
    for (let outer = element; outer; outer = outer.parentElement) {
      const { backgroundColor, transform } = getComputedStyle(outer);
      backgrounds.unshift(backgroundColor);
      size *= new DOMMatrix(transform).a;
    }
    const ink = getComputedStyle(element).color;
    const pair = [luminance(["white", ...backgrounds]), luminance([ink])];
    found.push([text, size, (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05)]);
  }
  return found;
})();
