/** How long a hint or chances may take, in milliseconds. The server gives up a little sooner. */
export const THINKING = 15_000;
