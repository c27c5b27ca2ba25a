"""Users' text in places where Streamlit reads Markdown."""

import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds links, icons and emoji after unescaping, so an invisible joiner splits them.
_STILL_READ = re.compile(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[<-])(?=[->])|(?<=[<>~])(?==)")


def escape(text: object) -> str:
    """For labels, options of radios and pills, tabs, metrics, captions, alerts and Markdown.

    Options of a selectbox or multiselect, `st.dataframe` and `st.text` are plain already.
    """
    joined = _STILL_READ.sub("\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", joined)
