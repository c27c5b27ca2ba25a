"""What `audit`, `train` and `compare` return."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from fairdash.errors import InputError
from fairdash.study.analysis import Analysis
from fairdash.study.saving import dump_study
from fairdash.study.summary import summary
from fairdash.tasks.kinds import RULED_TASKS, TASKS

if TYPE_CHECKING:
    from fairdash.study.pipeline import Pipeline


@dataclass(frozen=True, eq=False)
class Result:
    analysis: Analysis = field(repr=False)
    figures: dict[str, Any] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The same as the command line's `--json`."""
        return self.figures

    @property
    def pipeline(self) -> "Pipeline":
        """The fitted pipeline."""
        return self._with_rule().pipeline

    def _with_rule(self) -> Analysis:
        if (task := self.analysis.study.task) not in RULED_TASKS:
            raise InputError(
                f"In {task} each answer depends on the other rows, so there is no rule for new "
                "ones. Run it again on the whole table."
            )
        if task == "regression" and not (self.analysis.trains or self.analysis.study.mitigators):
            raise InputError(
                "These amounts were already set, so there is no rule for new people. "
                "Train a model, or add quantile_matching."
            )
        return self.analysis

    def decisions(self) -> pd.DataFrame:
        """The evaluated rows with their scores and decisions."""
        self.analysis.table.check_rows_are_held("decisions")
        if self.analysis.study.task in TASKS:
            from fairdash.tasks.summary import answered_rows

            return answered_rows(self.analysis)
        from fairdash.study.decisions import evaluated_decisions

        return evaluated_decisions(self.analysis)

    def decide(self, table: Any) -> pd.DataFrame:
        """Another file's or frame's rows with this pipeline's scores and decisions."""
        from fairdash.study.decisions import decide_on

        return decide_on(self._with_rule(), table)

    def report(self) -> str:
        """The report, as one self-contained HTML page."""
        from fairdash.report.document import render_report

        self.analysis.table.check_rows_are_held("report")
        return render_report(self.analysis)

    def study(self) -> bytes:
        """The study's choices as JSON, for `study=` or `--study`."""
        return dump_study(replace(self.analysis.study, data=self.analysis.table.fingerprint))


def finished(analysis: Analysis, options: Mapping[str, Any], **extra: Any) -> Result:
    """Compute the figures, and write the files that the options ask for."""
    explain = options.get("explain", "").lower() or None
    summarise = summary
    if analysis.study.task in TASKS:
        from fairdash.tasks.summary import summary as summarise
    figures = summarise(analysis, explain, options.get("subgroups", False))
    result = Result(analysis, figures | extra)
    write_files(result, options)
    return result


def write_files(result: Result, options: Mapping[str, Any]) -> None:
    from fairdash.report.spreadsheet import as_csv

    contents: dict[str, Callable[[], bytes]] = {
        "report": lambda: result.report().encode(),
        "decisions": lambda: as_csv(result.decisions()),
        "save_study": result.study,
    }
    for name, content in contents.items():
        if path := options.get(name):
            try:
                Path(path).write_bytes(content())
            except OSError as error:
                raise InputError(f"{path} cannot be written: {error.strerror}.") from error
