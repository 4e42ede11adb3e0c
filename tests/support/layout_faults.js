// What overlaps on a page, lies out of sight or is cut. It is evaluated in the page.
() => {
  const all = (selector) =>
    [...document.querySelectorAll(selector)]
      .filter((node) => !node.closest(".offscreen") && node.checkVisibility({ visibilityProperty: true }))
      .map((node) => ({ node, box: node.getBoundingClientRect(), seat: node.closest(".seat") }))
      .filter(({ box }) => box.width && box.height);
  const name = ({ node, seat }) => `${seat?.ariaLabel ?? ""} ${node.className} ${node.textContent}`.trim();
  const into = (a, b) => a.left + 1 < b.right && a.top + 1 < b.bottom;
  const within = (a, b) => a.left + 1 >= b.left && a.right <= b.right + 1 && a.top + 1 >= b.top && a.bottom <= b.bottom + 1;

  // A row of cards is as wide as its cards, and as high as what shows of them.
  const rows = all(".felt .cards").filter(({ node }) => node.firstChild).map((row) => {
    const [first, last] = [row.node.firstChild, row.node.lastChild].map((card) => card.getBoundingClientRect());
    return { ...row, box: { left: first.left, right: last.right, top: row.box.top, bottom: row.box.bottom } };
  });
  const onFelt = [...rows, ...all(".felt :is(.plate, .tag, .pile, .status, .dealer-button, .winning span)")];
  const buttons = all(".dock button, .dock input, .play > .heading button, .top button, .top a");
  // Tags lie on the edge of their own plate or cards, and so does the button.
  const mayTouch = (a, b) =>
    a.node.closest(".seat, .centre") &&
    a.node.closest(".seat, .centre") === b.node.closest(".seat, .centre") &&
    [a, b].some(({ node }) => node.matches(".plate, .cards")) &&
    ![a, b].some(({ node }) => node.matches(".bet .pile, .pots .pile"));
  const things = [...onFelt, ...buttons];
  const overlaps = things.flatMap((a, index) =>
    things
      .slice(index + 1)
      .filter((b) => into(a.box, b.box) && into(b.box, a.box) && !mayTouch(a, b))
      .map((b) => `${name(a)} overlaps ${name(b)}`),
  );

  const screen = { left: 0, right: innerWidth, top: -scrollY, bottom: innerHeight - scrollY };
  const stage = document.querySelector(".stage")?.getBoundingClientRect();
  const unseen = [
    ...onFelt.filter(({ box }) => !within(box, stage) || !within(box, screen)),
    ...buttons.filter(({ box }) => !within(box, screen)),
  ];
  const cut = [
    ...all(".figure").filter(({ node, box }) => !within(box, node.closest(".plate, .pile, .tag").getBoundingClientRect())),
    ...all(".dock button, .dock input, .felt .tag").filter(
      ({ node }) => /\d/.test(node.value || node.textContent) && node.scrollWidth > node.clientWidth + 1,
    ),
  ];
  return [
    ...overlaps,
    ...unseen.map((each) => `${name(each)} is out of sight`),
    ...cut.map((each) => `${name(each)} is cut`),
    ...(document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : []),
  ];
}
