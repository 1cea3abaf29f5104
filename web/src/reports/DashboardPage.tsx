import { AnswerCard } from "../answer/AnswerCard.tsx";
import type { Report } from "../api/tools.ts";
import { useSource } from "../shell/source.ts";
import { Button } from "../ui/Button.tsx";
import { moment } from "../ui/format.ts";
import { Loaded, Placeholder } from "../ui/Loaded.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Outcome } from "../ui/Outcome.tsx";
import { Page } from "../ui/Page.tsx";
import { Problem } from "../ui/Problem.tsx";
import { useAction } from "../ui/useAction.ts";
import { useTool } from "../ui/useTool.ts";
import { type Rerun, useReruns } from "./useReruns.ts";

export function DashboardPage() {
  const { client } = useSource();
  const list = useTool("list_reports", {});
  const pinned = list.value?.reports.filter((report) => report.pinned) ?? [];
  const { reruns, runAgain } = useReruns(pinned);
  const action = useAction();
  const unpin = ({ id }: Report) =>
    action.run(async () => {
      const { text } = await client.call("pin_report", { id, pinned: false });
      list.reload();
      return text;
    });
  return (
    <Page
      title="Dashboard"
      about="Your pinned reports, run and checked afresh each time that you come here."
      tools={
        pinned.length > 0 && (
          <Button icon="again" onClick={runAgain}>
            Run all again
          </Button>
        )
      }
    >
      <Outcome action={action} />
      <Loaded from={list}>
        {() =>
          pinned.length === 0 ? (
            <div className="card">
              <Notice tone="neutral" icon="pin" title="Nothing is pinned yet">
                <p>Choose Save under an answer, and pin it to the dashboard.</p>
              </Notice>
            </div>
          ) : (
            <div className="tiles">
              {pinned.map((report) => (
                <Tile key={report.id} report={report} rerun={reruns[report.id]} onUnpin={() => unpin(report)} />
              ))}
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function Tile({ report, rerun, onUnpin }: { report: Report; rerun?: Rerun; onUnpin: () => void }) {
  const { conversation } = useSource();
  return (
    <article className="tile">
      <div className="tile-head">
        <h2>{report.title}</h2>
        <Button look="quiet" icon="close" label={`Unpin ${report.title}`} onClick={onUnpin} />
      </div>
      {rerun?.answer ? (
        <AnswerCard answer={rerun.answer} brief>
          <Button look="quiet" icon="ask" onClick={() => conversation.rerun(report)}>
            Follow up
          </Button>
          <small className="ran-at">{moment(rerun.at)}</small>
        </AnswerCard>
      ) : (
        <div className="card">{rerun?.failure ? <Problem failure={rerun.failure} /> : <Placeholder />}</div>
      )}
    </article>
  );
}
