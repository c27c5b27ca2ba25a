"""Every term, gathered from the catalogues."""

from typing import NamedTuple

from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.notions import NOTIONS
from fairdash.study.individuals import MEANINGS, NAMES

BASICS = {
    "Base rate": "The share of a group who have the outcome, before any model.",
    "Baseline": "The model, or the recorded decisions, with no mitigator.",
    "Gap": "The highest group's rate minus the lowest group's.",
    "Intersection": "A group defined by several columns at once, such as women under 40.",
    "Interval": "The range that holds the true figure 95 times in 100. Few people give a wide one.",
    "Label": "The true outcome, as it was recorded. A record can itself be biased.",
    "Levelling down": "Closing a gap by making a group worse off and none better.",
    "Mitigator": "A method that changes the data, the training or the decisions to narrow a gap.",
    "Point": "One percentage point: 30% against 25% is a gap of 5 points.",
    "Process fairness": "The share of people who accept the columns that a model uses.",
    "Proxy": "A column that gives away a sensitive one, as a postcode can give away race.",
    "Sensitive column": "What puts people in the groups that are compared, such as sex or age.",
    "Threshold": "The score from which the decision is positive.",
    "Tolerance": "The largest gap that you accept. It is your choice, not a legal standard.",
    "Unseen rows": "Rows that the model did not learn from. Every figure comes from such rows.",
}


class Term(NamedTuple):
    name: str
    kind: str
    meaning: str


def glossary() -> list[Term]:
    terms = [Term(name, "Basics", meaning) for name, meaning in BASICS.items()]
    for notion in NOTIONS.values():
        synonyms = f" Also called {', '.join(notion.synonyms)}." if notion.synonyms else ""
        terms.append(Term(notion.name, "Notions", f"{notion.meaning}{synonyms} ({notion.source})"))
    terms += [Term(name, "Notions", MEANINGS[key]) for key, name in NAMES.items()]
    terms += [Term(e.name, "Methods", f"{e.summary} ({e.source})") for e in CATALOGUE.values()]
    return sorted(terms, key=lambda term: term.name.lower())
