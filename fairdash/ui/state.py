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

    def current_analysis(self) -> Analysis:
        if self.table is None:
            raise self.problem or InputError("Choose a sample or upload a file.")
        last = self.analysis
        if last is None or last.table is not self.table or last.study != self.study:
            last = self.analysis = Analysis(self.table, self.study)
        return last

    def read(self, upload: Upload, reading: ReadOptions | None) -> Table | None:
        """Take the file in. Returns its table if the study's roles do not suit it."""
        self.upload, self.study = upload, replace(self.study, reading=reading or ReadOptions())
        on_departure(visitor().leave)
        try:
            table = read_table(upload.content, self.study.reading, upload.name)
        except InputError as problem:
            self.table, self.problem = None, problem
            return None
        self.table, self.problem = table, None
        self.fingerprints.add(table.fingerprint)
        named = columns_named(self.study.roles)
        return None if named and named <= set(table.frame.columns) else table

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


shared_table = cache(read_table)
"""For samples only: every visitor gets the same table."""


def sample_table(key: str) -> Table:
    return shared_table(SAMPLES[key].path)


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
    return visitor().current_analysis()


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
    preset = replace(Study.preset(sample), model=me.study.model)
    set_study(chosen or preset)


def open_upload(upload: Upload, reading: ReadOptions | None = None) -> None:
    """Read the visitor's file. The choices stay as far as its columns allow."""
    me = visitor()
    if me.sample:
        me.study = Study(model=me.study.model, mitigators=me.study.mitigators)
    me.sample, me.tried = None, {}
    if unsuited := me.read(upload, reading):
        update(roles=guess_roles(unsuited), graph=())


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
