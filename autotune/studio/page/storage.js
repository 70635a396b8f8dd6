// What the browser remembers from one page to the next. If it blocks cookies, that is nothing.

/** @param {string} key */
export function recalled(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @type {(key: string, value: string) => void} */
export function remember(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    // It then holds until the page is left.
  }
}
