// @vitest-environment node
import { expect, test } from "vitest";
import { unsupportedIn } from "./browsers.ts";

test("a function or method that an old browser lacks is named", () => {
  const script =
    "AbortSignal.any([]); menu.hidePopover(); requestIdleCallback(f); Object.groupBy()";
  expect(unsupportedIn([script])).toEqual(
    expect.arrayContaining([
      "AbortSignal.any",
      ".hidePopover()",
      "requestIdleCallback",
      "Object.groupBy",
    ]),
  );
});

test("old APIs and the bundle's own methods pass", () => {
  const scripts = ["[].toSorted(); new AbortController(); set.union()", "class A { union() {} }"];
  expect(unsupportedIn(scripts)).toEqual([]);
});
