const DOUBLE_CLICK_MS = 500;
const SAME_PLACE_PX = 8;

let last: { event: MouseEvent; control: Element; hasActed: boolean } | undefined;

/** Says that the last click changed something, so that its row may be about to go. */
export function noteAction(): void {
  if (last) last.hasActed = true;
}

// A touch screen may not count its taps, so time and place are compared too.
function isSecondHalf(event: MouseEvent, control: Element): boolean {
  if (!last || event.detail === 0) return false;
  if (control === last.control) return event.detail > 1 && last.hasActed;
  const { timeStamp, clientX, clientY } = last.event;
  const isNear =
    event.timeStamp - timeStamp < DOUBLE_CLICK_MS &&
    Math.hypot(event.clientX - clientX, event.clientY - clientY) < SAME_PLACE_PX;
  return event.detail > 1 || (isNear && last.hasActed);
}

/** Keeps a double click from acting twice, or on whatever has slid under the pointer meanwhile. */
export function ignoreDoubleClicks(): void {
  const onClick = (event: MouseEvent) => {
    const control = event.target instanceof Element && event.target.closest("button, a");
    if (!control) return;
    if (isSecondHalf(event, control)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { event, control, hasActed: false };
    }
  };
  addEventListener("click", onClick, { capture: true });
}
