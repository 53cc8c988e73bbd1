import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./world";

test("the Documents tab sets limits, shows a file as it is read, and queries a table", async ({ page, world }) => {
  const enter = async (label, text) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press("Enter");
  };
  world.write("report.docx", readFileSync("../backend/internal/reader/testdata/report.docx"));
  world.write("costs.csv", "Shop\nitem;cost\nTea;1.200\nJam;300\nTotal;1.500\n");
  await world.openMain();
  await page.keyboard.press("Control+,");
  await page.getByRole("navigation").getByRole("button", { name: "Documents" }).click();
  await page.getByLabel("Scanned pages to read").selectOption("0");
  await expect.poll(() => world.config().documents).toEqual({ scannedPages: 0 });

  await enter("File", "~/missing.pdf");
  await expect(page.getByRole("alert")).toContainText("There is no file");
  await enter("File", "~/report.docx");
  await expect(page.getByLabel("Its text").getByRole("cell", { name: "Pears" })).toBeVisible();
  await world.inspect("documents");

  await enter("File", world.path("costs.csv"));
  await enter("SQL", "SELECT sum(cost) FROM data");
  await expect(page.getByRole("alert")).toContainText("may be 1.2 or 1200");
  await page.getByLabel("Numbers").selectOption("comma");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(page.getByLabel("Result").getByRole("cell")).toHaveText("1500");
  await expect(page.getByLabel("Result")).toContainText("Left out as totals of other rows: line 5");
  await page.getByLabel("Result").scrollIntoViewIfNeeded();
  await world.inspect("documents query");
});
