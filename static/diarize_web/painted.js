/** Resolves once the browser has shown what the page now holds. In a hidden tab, that is when it is looked at. */
export const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
