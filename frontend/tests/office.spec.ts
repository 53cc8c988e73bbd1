import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { call, say, test } from "./world";

test("a dropped sales CSV becomes a spreadsheet and a one-page report, which has revisions", async ({
  page,
  world,
}) => {
  const use = (name, input) => call(["use_tool", { name, arguments: input }]);
  const sales =
    "Day;Region;Amount\n31.01.2025;North;1.200,50 €\n03.02.2025;South;980,00 €\n04.03.2025;North;319,50 €\n";
  await world.open();
  await page.getByLabel("Message", { exact: true }).evaluate((field, content) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], "sales.csv"));
    field.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer }));
  }, sales);
  await expect(page.getByText("sales.csv")).toBeVisible();

  // Like a real model, this one knows the file's path only from the message.
  const lastRequest = () => JSON.stringify(world.model.requests.at(-1));
  const create = (input) => (send) =>
    use("artifact_create", {
      ...input,
      data: lastRequest().match(/\/[\w./-]+\/sales\.csv/)[0],
      totals: true,
      chart: "bar",
    })(send);
  await world.ask(
    "Make a spreadsheet with totals and a chart, and a one-page report",
    create({ path: "sales.xlsx" }),
    create({ path: "report.pdf", content: "# Sales\n\nWe sold {{SELECT sum(Amount) FROM data}} in all." }),
    say("Here they are."),
  );
  const card = (name) => page.getByRole("region", { name: `File: ${name}` }).last();
  const book = card("sales.xlsx");
  await expect(book.getByRole("row")).toHaveText([/Region/, /North1520/, /South980/, /Total2500/]);
  await expect(book.getByRole("img", { name: "Chart 1" })).toBeVisible();
  await expect(card("report.pdf").getByLabel("Revision")).toContainText("made: 1 page");
  await expect(card("report.pdf").getByRole("img", { name: "Preview" })).toBeVisible();
  await expect(page.getByText("Here they are.")).toBeVisible();
  expect(JSON.stringify(world.model.requests[0])).toContain("artifact_create");
  expect(lastRequest()).toContain("2.500,00");
  await world.inspect("office");

  await world.ask(
    "Add the West",
    use("artifact_inspect", { path: "sales.xlsx" }),
    use("artifact_revise", { path: "sales.xlsx", after: "Summary", rows: [["West", 500]] }),
    say("Added."),
  );
  await expect(book.getByRole("row").last()).toHaveText(/Total3000/);
  await book.getByLabel("Revision").selectOption({ index: 1 });
  await expect(book.getByRole("row").last()).toHaveText(/Total2500/);
  await expect(book).toContainText("The file is revision 2.");
  await world.inspect("office revisions");
  await book.getByRole("button", { name: "Restore this one" }).click();
  await expect(book.getByLabel("Revision")).toContainText("Revision 3 · restored revision 1");

  const [{ id }] = await world.call("GET", "/api/chats");
  const saving = page.waitForEvent("download");
  await book.getByRole("button", { name: "Save a copy" }).click();
  expect(readFileSync(await (await saving).path())).toEqual(
    readFileSync(world.path(`.osagent/sessions/${id}/workspace/sales.xlsx`)),
  );
});
