from langchain_compat_core.runnables.function import RunnableLambda
from langchain_compat_core.runnables.graph import Graph


def graph_of(*edges):
    graph = Graph()
    nodes = {name: graph.add_node(None, name) for name in dict.fromkeys(name for edge in edges for name in edge[:2])}
    for source, target, *conditional in edges:
        graph.add_edge(nodes[source], nodes[target], conditional=bool(conditional))
    return graph


def test_ascii_drawing_leads_a_long_edge_past_the_boxes():
    assert graph_of(("in", "mid"), ("mid", "out"), ("in", "out", "conditional")).draw_ascii().splitlines() == [
        "  +----+",
        "  | in |",
        "  +----+",
        "     ..",
        "    *  ..",
        "   *     ..",
        "+-----+   .",
        "| mid |   .",
        "+-----+   .",
        "   *     ..",
        "    *  ..",
        "     ..",
        "  +-----+",
        "  | out |",
        "  +-----+",
    ]


def test_ascii_drawing_takes_cycles_and_empty_graphs():
    drawn = graph_of("ab", "bc", "cb", "cc", "cd").draw_ascii()
    assert [line.strip("| ") for line in drawn.splitlines() if "|" in line] == list("abcd")
    assert Graph().draw_ascii() == ""


def test_mermaid_keeps_a_name_as_text():
    assert "(f#40;x#41; #quot;y#quot;)" in RunnableLambda(abs, name='f(x) "y"').get_graph().draw_mermaid()


def test_step_that_repeats_is_drawn_each_time():
    step = RunnableLambda(abs)
    assert list((step | step | step).get_graph().reid().nodes) == ["abs_input", "abs_1", "abs_2", "abs_3", "abs_output"]


def test_function_that_refers_to_its_own_chain_can_be_described():
    def again(number):
        return chain if number else 0

    chain = RunnableLambda(abs) | again
    assert chain.config_specs == []
    assert "again" in [node.name for node in chain.get_graph().nodes.values()]
