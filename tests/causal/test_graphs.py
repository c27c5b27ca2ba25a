import networkx as nx
import numpy as np
import pandas as pd
import pytest

from fairdash.causal.discovery import suggest_graph
from fairdash.causal.graph import CausalGraph, Paths
from fairdash.causal.starter import completed, fixed_at_birth, graph_from_roles
from fairdash.causal.variants import plausible_graphs
from fairdash.errors import InputError


def graph(arrows):
    return CausalGraph(map(tuple, arrows.split()))


def test_a_cycle_is_named():
    with pytest.raises(InputError, match="cycle: a → b → c → a"):
        graph("ab bc ca cy")
    with pytest.raises(InputError, match="cycle: a → a"):
        graph("aa")


def test_paths_leave_out_instruments_and_consequences():
    assert graph("ca cy am my wm ia az yz").paths("a", "y") == Paths(("c", "w"), ("m",))


def test_an_outcome_that_causes_the_group_is_refused():
    with pytest.raises(InputError, match="makes y a cause of a"):
        graph("ym ma").paths("a", "y")


def test_confounders_close_every_back_door_in_random_graphs():
    rng = np.random.default_rng(0)
    for _ in range(100):
        edges = [(f"{i}", f"{j}") for j in range(8) for i in range(j) if rng.random() < 0.35]
        edges.append(("3", "6"))
        back_doors = nx.DiGraph(edges)
        back_doors.remove_edges_from(list(back_doors.out_edges("3")))
        confounders = CausalGraph(edges).paths("3", "6").confounders
        assert nx.is_d_separator(back_doors, "3", "6", set(confounders))


def test_a_chain_through_an_absent_column_is_kept():
    assert graph("ab bc cd").restricted({"a", "d"}).edges == (("a", "d"),)


def test_simple_roles_come_back_from_their_graph():
    edges = graph_from_roles({"c": "confounder", "m": "mediator", "o": "other"}, ["a"], "y")
    assert CausalGraph(edges).paths("a", "y") == Paths(("c",), ("m",))


def test_only_whole_words_are_fixed_at_birth():
    assert all(map(fixed_at_birth, ["Age", "applicantRace", "year_of_birth"]))
    assert not any(map(fixed_at_birth, ["wage", "mortgage", "trace"]))


def test_a_graph_for_another_question_is_completed():
    found = completed((("a", "m"), ("m", "y")), ["b"], ["a", "m"], "z")
    assert found.paths("b", "z").mediators == ("a", "m")


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    a = rng.random(3_000) < 0.5
    m = 2 * a + rng.normal(size=3_000)
    y = m + rng.normal(size=3_000) > 1
    return pd.DataFrame({"y": y, "m": m, "c": rng.normal(size=3_000), "a": a})


def test_discovery_finds_the_chain_and_ignores_noise(frame):
    assert set(suggest_graph(frame, ["a"], "y")) == {("a", "m"), ("m", "y"), ("a", "y")}


def test_plausible_graphs_swap_roles_without_cycles(frame):
    variants = plausible_graphs(graph("ca cy am my ay"), frame, frame.a.to_numpy(), "a", "y")
    assert [CausalGraph(variant.edges).paths("a", "y") for variant in variants] == [
        Paths(("c",), ("m",)),
        Paths(("c", "m"), ()),
        Paths((), ("c", "m")),
        Paths((), ("m",)),
    ]
