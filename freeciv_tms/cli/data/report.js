// Panning, zooming and reading tiles. Without this, the map scrolls and every link still leads on.
(() => {
  const pane = document.querySelector(".chart"), sheet = pane.firstElementChild;
  const svg = sheet.querySelector("svg"), cursor = document.getElementById("cursor");
  const caption = document.getElementById("caption");
  const width = svg.viewBox.baseVal.width;
  let scale = 1;

  const centre = (x, y) =>
    pane.scrollTo(x * scale - pane.clientWidth / 2, y * scale - pane.clientHeight / 2);
  const goHome = () => centre(+pane.dataset.x, +pane.dataset.y);

  function zoom(wanted) {
    const x = (pane.scrollLeft + pane.clientWidth / 2) / scale;
    const y = (pane.scrollTop + pane.clientHeight / 2) / scale;
    scale = Math.min(3, Math.max(wanted, Math.min(1, pane.clientWidth / width)));
    sheet.style.width = `${width * scale}px`;
    centre(x, y);
  }

  function read(thing) {
    caption.textContent = thing.querySelector("title").textContent;
    const card = document.getElementById(`city-${thing.dataset.city}`);
    if (card) {
      const name = card.querySelector("bdi").textContent;
      const link = Object.assign(document.createElement("a"), { href: `#${card.id}` });
      link.textContent = name;
      caption.append(", worked by ", link);
    }
    if (thing.matches("use")) {
      for (const axis of "xy") cursor.setAttribute(axis, thing.getAttribute(axis));
    }
    cursor.style.display = thing.matches("use") ? "inline" : "";
  }

  function show(tile) {
    read(tile);
    centre(+tile.getAttribute("x"), +tile.getAttribute("y"));
    pane.scrollIntoView({ block: "nearest" });
  }

  let dragged = 0;
  pane.addEventListener("pointerdown", () => (dragged = 0));
  pane.addEventListener("dragstart", (event) => event.preventDefault());
  pane.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || event.buttons !== 1) return;
    dragged += Math.abs(event.movementX) + Math.abs(event.movementY);
    pane.scrollBy(-event.movementX, -event.movementY);
  });
  pane.addEventListener("click", (event) => {
    const thing = event.target.closest("a, use");
    if (dragged > 5) event.preventDefault();
    else if (thing?.querySelector("title")) read(thing);
  });

  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    const target = link && document.getElementById(link.getAttribute("href").slice(1));
    if (!target || event.defaultPrevented) return;
    if (target.matches("use")) {
      event.preventDefault();
      show(target);
    } else {
      for (let fold = target; (fold = fold.parentElement.closest("details")); ) fold.open = true;
    }
  });

  document.getElementById("zoom-in").onclick = () => zoom(scale * 1.4);
  document.getElementById("zoom-out").onclick = () => zoom(scale / 1.4);
  document.getElementById("go-home").onclick = () => (zoom(1), goHome());
  document.querySelector(".tools").hidden = false;
  caption.textContent = "Tap a tile to read it, or a marker to go to its advice.";
  goHome();
})();
