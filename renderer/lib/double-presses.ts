const CONTROLS = 'button, [role=menuitem], [role=option]';
/** Marks a control that starts something. Others, such as one that steps or folds, take every press. */
const ONCE = '[data-once]';
/** The usual time for a double click. */
const DOUBLE_PRESS_MS = 500;

const controlAt = ({ target }: Event) => (target instanceof Element ? target.closest(CONTROLS) : null);

function swallow(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

/** The second half of a double click or a double Enter starts nothing again, anywhere on the page. */
export function ignoreDoublePresses() {
  ignoreDoubleClicks();
  ignoreDoubleKeys();
}

/** Nor does it reach whatever the first half has brought under the pointer. */
function ignoreDoubleClicks() {
  let first: Element | null = null;
  const onPress = (event: MouseEvent) => {
    if (event.detail < 2) first = controlAt(event);
    else if (first && (first !== controlAt(event) || first.matches(ONCE))) swallow(event);
  };
  for (const name of ['mousedown', 'click'] as const) addEventListener(name, onPress, true);
}

function ignoreDoubleKeys() {
  let last: { control: Element; text: string | null; at: number } | null = null;
  const onKey = (event: KeyboardEvent) => {
    const control = controlAt(event);
    const before = last;
    last = null;
    if (event.key !== 'Enter' || !control?.matches(ONCE)) return;
    last = { control, text: control.textContent, at: event.timeStamp };
    // With other words on it, the same button does something else.
    const again = before?.control === control && before.text === last.text && last.at - before.at < DOUBLE_PRESS_MS;
    if (again || event.repeat) swallow(event);
  };
  addEventListener('keydown', onKey, true);
}
