// A button acts once for each gesture. The second click of a double click would repeat an action,
// or press whatever has just appeared under the pointer, such as a dialog's confirmation; a held
// key would do the same. The browser counts clicks by place and time, whichever element they hit.
// Steppers and other small controls, where quick repeats are meant, are left alone.
// shell.py puts this script inline on every run, so the block keeps its names from clashing.
{
  const BUTTONS = ".stButton, .stFormSubmitButton, .stDownloadButton";
  let wasFirstClickOnButton = false;

  /** @param {Event} event */
  const isOnButton = ({ target }) => target instanceof Element && target.closest(BUTTONS) !== null;

  /** @param {Event} event */
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  /** @param {MouseEvent} event */
  const onClick = (event) => {
    if (event.detail < 2) wasFirstClickOnButton = isOnButton(event);
    else if (wasFirstClickOnButton || isOnButton(event)) swallow(event);
  };

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.repeat && event.key === "Enter" && isOnButton(event)) swallow(event);
  };

  if (!window.hasSingleClick) {
    window.hasSingleClick = true;
    window.addEventListener("mousedown", onClick, true);
    window.addEventListener("click", onClick, true);
    window.addEventListener("keydown", onKey, true);
  }
}
