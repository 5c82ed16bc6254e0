// A button acts once for each gesture. The second click of a double click would repeat an action,
// or press whatever has just appeared under the pointer, such as a dialog's confirmation; a held
// key would do the same. The browser counts clicks by place and time, whichever element they hit.
// Steppers and other small controls, where quick repeats are meant, are left alone.
{
  const BUTTONS = ".stButton, .stFormSubmitButton, .stDownloadButton";
  let wasOnButton = false; // where the first click of the current gesture fell

  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const onClick = (event) => {
    const isOnButton = Boolean(event.target.closest?.(BUTTONS));
    if (event.detail < 2) wasOnButton = isOnButton;
    else if (wasOnButton || isOnButton) swallow(event);
  };
  const onKey = (event) => {
    if (event.repeat && event.key === "Enter" && event.target.closest?.(BUTTONS)) swallow(event);
  };

  if (!window.hasSingleClick) {
    window.hasSingleClick = true;
    for (const type of ["mousedown", "click"]) window.addEventListener(type, onClick, true);
    window.addEventListener("keydown", onKey, true);
  }
}
