"""The table and study of a page that has its own, apart from the yes-or-no study."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from fairdash.charts.task_tradeoff import Standing, standing
from fairdash.data.table import ReadOptions
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import digest
from fairdash.study.pairings import workable
from fairdash.study.study import Study
from fairdash.tasks.guessing import guess_task_roles
from fairdash.tasks.kinds import Task, completed
from fairdash.ui import state


@dataclass(frozen=True)
class Desk:
    """Does for one task what the module `state` does for the main study."""

    task: Task

    @property
    def visitor(self) -> state.Visitor:
        by_task = state.visitor().by_task
        if self.task.key not in by_task:
            by_task[self.task.key] = state.Visitor()
            self.open_sample()
        return by_task[self.task.key]

    def study(self) -> Study:
        return self.visitor.study

    def analysis(self) -> Analysis:
        return self.visitor.current_analysis()

    def tried(self) -> list[Standing]:
        """Note this setting, and return all that were tried on the same rows and columns."""
        analysis, key = self.analysis(), f"{self.task.key}-tried"
        footing = digest((analysis.table.fingerprint, analysis.study.with_steps()))
        earlier = st.session_state.get(key, {}).get(footing, {})
        points = earlier | {digest(analysis.study): standing(analysis)}
        st.session_state[key] = {footing: points}
        return list(points.values())

    def set_study(self, new: Study) -> None:
        self.visitor.study = kept = workable(completed(new))
        for step in new.mitigators:
            if step not in kept.mitigators:
                st.toast(f"{step.entry.name} is switched off, as it does not suit this choice.")

    def update(self, **changes: Any) -> None:
        self.set_study(replace(self.study(), **changes))

    def update_roles(self, **changes: Any) -> None:
        self.update(roles=replace(self.study().roles, **changes))

    def open_sample(self) -> None:
        me, sample = self.visitor, self.task.sample
        me.release()
        me.sample, me.table, me.problem = sample, state.shared_table(sample.path), None
        self.set_study(Study(task=self.task.key, roles=sample.roles))

    def open_upload(self, upload: state.Upload, reading: ReadOptions | None = None) -> None:
        me = self.visitor
        if me.sample:
            me.study = Study(task=self.task.key)
        me.sample = None
        me.release()
        if unsuited := me.read(upload, reading):
            self.update(roles=guess_task_roles(unsuited, self.task.key))
