// Lists what is wrong with the layout of the page, or of its top dialog.
() => {
  const faults = new Set();
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const shown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && !element.closest(".unseen");
  const boxesOf = (node, from = 0, to = node.length) => {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()].filter((box) => box.width);
  };
  const onOneLine = (one, other) => Math.abs(one.bottom - other.bottom) < one.height / 2;

  const texts = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); )
    if (node.data.trim() && shown(node.parentElement)) texts.push([node, boxesOf(node)]);

  for (const [node, lines] of texts) {
    // Chinese may break anywhere, and no word is as long as a hash.
    const words = lines.length > 1 ? node.data.matchAll(/[\p{Script=Latin}\d]+/gu) : [];
    for (const { 0: word, index } of words) {
      const [first, ...rest] = boxesOf(node, index, index + word.length);
      if (word.length < 24 && rest.some((box) => !onOneLine(first, box)))
        faults.add(`"${word}" is broken`);
    }
    const frame = node.parentElement.closest(".face, .button, .role, .tag");
    const room = frame?.getBoundingClientRect();
    if (room && lines.some(({ left, right }) => left < room.left - 1 || right > room.right + 1))
      faults.add(`"${node.data}" does not fit`);
  }

  for (const [index, [node, lines]] of texts.entries()) {
    const [next, [start] = []] = texts[index + 1] ?? [];
    const end = lines.at(-1);
    if (!start || !end || node.parentElement === next.parentElement) continue;
    if (node.parentElement.matches(".place") && start.top >= end.bottom - 2)
      faults.add(`the rank ${node.data} is not beside its name`);
    const numbers = /[\d%]$/.test(node.data) && /^[\d+]/.test(next.data);
    if (numbers && onOneLine(end, start) && Math.abs(start.left - end.right) < 8)
      faults.add(`${node.data} and ${next.data} run together`);
  }

  for (const control of root.querySelectorAll("a, button, input, select, summary")) {
    const isOnTop = () => {
      const [{ x, y, width, height }] = control.getClientRects();
      return control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    const isReached = (block) => {
      control.scrollIntoView({ block, inline: "center" });
      return isOnTop();
    };
    if (shown(control) && !isOnTop() && !["start", "center", "end"].some(isReached))
      faults.add(`"${control.ariaLabel ?? control.textContent}" is covered`);
  }

  for (const scroller of [document.documentElement, root])
    if (scroller.scrollWidth > scroller.clientWidth) faults.add("it scrolls sideways");
  const heightOf = (selector) => root.querySelector(selector)?.offsetHeight ?? 0;
  if (heightOf(".alerts") + heightOf(".foot") > 0.75 * innerHeight) faults.add("the hand and the notes hide the board");
  return [...faults];
};
