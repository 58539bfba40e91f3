import pickle

import pytest

from langchain_compat.memory.graph import KnowledgeTriple, NetworkxEntityGraph
from langchain_compat.memory.kg import ConversationKGMemory


@pytest.fixture
def graph():
    graph = NetworkxEntityGraph()
    for triple in ["(a, owns, b)", "(b, likes, c)", "(a, fears, c)"]:
        graph.add_triple(KnowledgeTriple.from_string(triple))
    return pickle.loads(pickle.dumps(graph))


def test_facts_are_recalled_for_the_entities_of_the_input(llm):
    llm.replies = ["(Ada, keeps, bees)<|>nonsense<|>(Ada, lives in, Leeds)", "Ada, Bob"]
    memory = ConversationKGMemory(llm=llm)
    memory.save_context({"input": "I keep bees in Leeds"}, {"output": "Noted"})
    assert memory.load_memory_variables({"input": "Who?"}) == {"history": "On Ada: Ada keeps bees. Ada lives in Leeds."}


def test_a_walk_goes_depth_first(graph):
    assert graph.get_entity_knowledge("a") == ["a owns b", "a fears c"]
    assert graph.get_entity_knowledge("a", depth=2) == ["a owns b", "b likes c"]
    assert graph.get_topological_sort() == ["a", "b", "c"]
    graph.remove_node("b")
    assert graph.get_triples() == [("a", "c", "fears")]


def test_a_graph_survives_gml(graph, tmp_path):
    pytest.importorskip("networkx")
    graph.write_to_gml(tmp_path / "facts.gml")
    assert NetworkxEntityGraph.from_gml(tmp_path / "facts.gml").get_triples() == graph.get_triples()
