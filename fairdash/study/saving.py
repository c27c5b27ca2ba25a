"""A study as versioned JSON."""

from dataclasses import replace

import msgspec

from fairdash.errors import InputError
from fairdash.models.learners import LEARNERS
from fairdash.models.settings import changed_settings
from fairdash.study.pairings import check
from fairdash.study.study import Step, Study

FORMAT_VERSION = 1


class _Header(msgspec.Struct):
    fairdash_study: int


class _Saved(_Header):
    study: Study


def dump_study(study: Study) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_Saved(FORMAT_VERSION, study))) + b"\n"


def load_study(saved: bytes) -> Study:
    try:
        text = saved.decode("utf-8-sig")
        version = msgspec.json.decode(text, type=_Header).fairdash_study
        if version != FORMAT_VERSION:
            raise InputError(
                f"The study was saved in format {version}, and this fairdash reads format "
                f"{FORMAT_VERSION}. Upgrade fairdash."
            )
        study = msgspec.json.decode(text, type=_Saved).study
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"This is not a study saved by fairdash: {error}.") from error
    study = study.with_steps(*(Step.of(s.key, s.strength, **s.settings) for s in study.mitigators))
    check(study)
    declared = LEARNERS[study.model].settings
    settings = changed_settings(study.model, declared, study.model_settings)
    return replace(study, model_settings=settings)
