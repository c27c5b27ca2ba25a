"""One visitor's table and study. The study is the only record of their choices."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import streamlit as st

from fairdash.cache import forget
from fairdash.data.guessing import guess_roles
from fairdash.data.reading import read_table
from fairdash.data.resolving import columns_named
from fairdash.data.samples import SAMPLES, Sample
from fairdash.data.table import ReadOptions, Table
from fairdash.errors import InputError
from fairdash.study.analysis import Analysis
from fairdash.study.pairings import workable
from fairdash.study.points import Point
from fairdash.study.study import Study
from fairdash.ui.departures import on_departure

FIRST_SAMPLE = "compas"


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes = field(repr=False)


@dataclass
class Visitor:
    study: Study = field(default_factory=Study)
    sample: Sample | None = None
    """None while the visitor's own file is in use."""
    upload: Upload | None = None
    upload_study: Study = field(default_factory=Study)
    """The choices made for the upload, set aside while a sample is in use."""
    table: Table | None = None
    problem: InputError | None = None
    """Why there is no table."""
    analysis: Analysis | None = None
    tried: dict[str, Point] = field(default_factory=dict)
    """The settings tried so far, for the trade-off chart."""
    fingerprints: set[str] = field(default_factory=set)
    """Of the visitor's own tables."""
    by_task: dict[str, "Visitor"] = field(default_factory=dict)
    """The same person on the pages that have their own data and study."""

    def leave(self) -> None:
        for me in (self, *self.by_task.values()):
            me.release()

    def release(self) -> None:
        """Let go of the uploads and of all that derives from them."""
        self.upload = self.analysis = None
        # The fingerprints stay, so that what a job under way adds is released on departure.
        for fingerprint in self.fingerprints:
            forget(fingerprint)
        if self.sample is None:
            self.table, self.problem, self.tried = None, None, {}


@cache
def sample_table(key: str) -> Table:
    return read_table(SAMPLES[key].path)


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state.visitor = Visitor()
        open_sample(FIRST_SAMPLE)
    return st.session_state.visitor


def study() -> Study:
    return visitor().study


def table() -> Table:
    me = visitor()
    if me.table is None:
        raise me.problem or InputError("Choose a sample or upload a file.")
    return me.table


def analysis() -> Analysis:
    me = visitor()
    if me.analysis is None or me.analysis.table is not me.table or me.analysis.study != me.study:
        me.analysis = Analysis(table(), me.study)
    return me.analysis


def set_study(new: Study) -> None:
    """Make this the current study, less any mitigator that can no longer be used."""
    kept = workable(new)
    for step in new.mitigators:
        if step not in kept.mitigators:
            st.toast(f"{step.entry.name} is switched off, as it cannot be used with this choice.")
    visitor().study = kept


def update(**changes: Any) -> None:
    set_study(replace(study(), **changes))


def update_roles(**changes: Any) -> None:
    if changes.keys() & {"sensitive", "bands", "merge", "groups", "where"}:
        changes = {"reference": None} | changes  # That group may be gone.
    update(roles=replace(study().roles, **changes))


def open_sample(key: str, chosen: Study | None = None) -> None:
    """Switch to a sample, with its preset roles unless a study is given."""
    me, sample = visitor(), SAMPLES[key]
    if me.upload and me.sample is None:
        me.upload_study = me.study
    me.sample, me.table, me.problem, me.tried = sample, sample_table(key), None, {}
    preset = Study(roles=sample.roles, graph=sample.graph, model=me.study.model)
    set_study(chosen or preset)


def open_upload(upload: Upload, reading: ReadOptions | None = None) -> None:
    """Read the visitor's file. The choices stay as far as its columns allow."""
    me = visitor()
    was_sample, me.sample, me.upload, me.tried = me.sample, None, upload, {}
    on_departure(me.leave)
    if was_sample:
        me.study = Study(model=me.study.model, mitigators=me.study.mitigators)
    me.study = replace(me.study, reading=reading or ReadOptions())
    try:
        me.table, me.problem = read_table(upload.content, me.study.reading, upload.name), None
    except InputError as problem:
        me.table, me.problem = None, problem
        return
    me.fingerprints.add(me.table.fingerprint)
    named = columns_named(me.study.roles)
    if not named or not named <= set(me.table.frame.columns):
        update(roles=guess_roles(me.table), graph=())


def return_to_upload() -> None:
    me = visitor()
    if me.upload:
        me.sample, me.study = None, me.upload_study
        open_upload(me.upload, me.study.reading)


def reread(reading: ReadOptions) -> None:
    """Read the current file again, with other options."""
    me = visitor()
    if me.sample:
        upload, me.sample = Upload(me.sample.path.name, me.sample.path.read_bytes()), None
    else:
        assert me.upload is not None
        upload = me.upload
    open_upload(upload, reading)


def close_upload() -> None:
    me = visitor()
    me.release()
    if me.sample is None:
        open_sample(FIRST_SAMPLE)
