"""The menu, arranged by the user's question."""

from dataclasses import dataclass

import streamlit as st

from fairdash.paths import APP_FOLDER


@dataclass(frozen=True)
class Link:
    name: str
    """The script in `pages/`, and the page's address."""
    title: str
    sidebar: bool = True
    """False for a page with its own data and controls."""

    @property
    def script(self) -> str:
        return str(APP_FOLDER / "pages" / f"{self.name}.py")


MENU = {
    "": (Link("explore", "Explore"), Link("data", "My data")),
    "Who is affected?": (
        Link("notions", "Fairness notions"),
        Link("groups", "Groups"),
        Link("hundred", "In 100 people"),
        Link("scores", "Scores and thresholds"),
        Link("choose_notion", "Which notion should I use?"),
    ),
    "Why?": (
        Link("explanations", "Explanations"),
        Link("people", "People"),
        Link("causes", "Causes"),
    ),
    "What can I do?": (Link("tradeoffs", "Trade-offs"), Link("methods", "Methods")),
    "Hand in": (Link("report", "Report and downloads"),),
    "Learn": (
        Link("stories", "Stories"),
        Link("tensions", "Tensions"),
        Link("classroom", "Classroom vote"),
        Link("vote", "Join a vote", sidebar=False),
        Link("generator", "Make your own data", sidebar=False),
        Link("survey", "The survey, repeated", sidebar=False),
        Link("glossary", "Glossary", sidebar=False),
        Link("guide", "Teacher's guide", sidebar=False),
    ),
    "More": (
        Link("amounts", "Amounts: pay, price, grade", sidebar=False),
        Link("shortlists", "Shortlists", sidebar=False),
        Link("segments", "Segments", sidebar=False),
        Link("assignments", "Assignments", sidebar=False),
    ),
}
LINKS = {link.name: link for links in MENU.values() for link in links}


def current_page() -> tuple[st.Page, Link]:
    pages = {
        section: [st.Page(link.script, title=link.title) for link in links]
        for section, links in MENU.items()
    }
    page = st.navigation(pages, position="top")
    return page, next(link for link in LINKS.values() if link.title == page.title)


def go_to(name: str) -> None:
    st.switch_page(LINKS[name].script)


def link_to(name: str, label: str | None = None) -> None:
    if st.button(label or LINKS[name].title, type="tertiary", icon=":material/arrow_forward:"):
        go_to(name)
