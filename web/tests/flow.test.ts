// The main flow, which runs in every browser.
import { folderOf } from "../../tests/server/support/program.ts";
import { mockProvider } from "../../tests/server/support/provider.ts";
import { latest } from "./support/page.ts";
import { revenueBy, revenueOf, sales, shop, twoPlaces } from "./support/shop.ts";
import { pageTest } from "./support/visit.ts";

pageTest("upload, confirm, ask, clarify, drill, compare, save and delete", async (visit, context) => {
  const provider = await mockProvider(context);
  const { page } = await visit({ data: { "other.csv": "colour,revenue\nRed,1\nBlue,2\n" }, config: provider.config });

  await page.upload(folderOf(context, shop), "sales.csv");
  await page.sees(".source[aria-pressed=true]", /sales/);

  await page.press("Say what it means");
  await page.sees(".choice legend", /wobble/);
  await page.press("A level that is averaged, like an age");
  await page.sees(".choice [aria-pressed=true]", /averaged/);
  await page.press("Ask");
  await page.ask("wobble");
  await page.sees(`${latest} .figures dd`, [
    twoPlaces(sales.reduce((sum, { wobble }) => sum + wobble, 0) / sales.length),
  ]);

  await page.ask("revenue in March");
  await page.sees(`${latest} .notice-title`, ["One question first"]);
  await page.press("Total revenue in Mar 2025");
  await page.sees(`${latest} .figures dd`, [revenueOf(sales.filter(({ date }) => date.startsWith("2025-03")))]);

  await page.press("Start afresh");
  await page.ask("revenue by region");
  await page.sees(`${latest} .reading`, ["Total revenue by region"]);
  await page.sees(`${latest} .terms`, /revenue is summed.*cross-foot/);
  await page.assertAccessible("an answer");
  // "North East" starts as "North" does.
  await page.click(`${latest} .role-mark [aria-label^="region: North East;"]`);
  await page.sees(`${latest} .reading`, ["Total revenue by month where region is North East"]);
  await page.press("Total revenue by product where region is North East");
  await page.sees(`${latest} .reading`, /by product/);
  await page.seesTable(
    latest,
    revenueBy(
      "product",
      sales.filter(({ region }) => region === "North East"),
    ),
  );

  await page.press("Save");
  await page.type("dialog .field", "North East range");
  await page.press("Save report");
  await page.sees(`${latest} .outcome`, /Saved as report \d+: North East range/);

  await page.press("Start afresh");
  await page.choose("Compare");
  await page.ask("dosh by region");
  await page.sees(".differences", /Only the AI mode has a plan/);
  await page.sees(".side:nth-child(2) .marked-question mark", ["dosh"]);
  await page.seesTable(".side:nth-child(3)", revenueBy("region"));

  await page.press("Reports");
  await page.press("Delete North East range");
  await page.sees("dialog li", /North East range/);
  await page.type("dialog .field", "CONFIRM DELETE");
  await page.press("Delete");
  await page.sees("main .notice-title", ["No reports yet"]);
  await page.press("Deleted");
  await page.sees(".entries strong", ["North East range"]);
});
