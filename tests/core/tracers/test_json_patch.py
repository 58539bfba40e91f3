import copy

from hypothesis import given
from hypothesis import strategies as st

from langchain_compat_core.tracers.json_patch import apply_json_patch, json_patch_between

VALUES = st.recursive(
    st.none() | st.integers(0, 2) | st.text("ab", max_size=1),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("a/~01-", max_size=2), inner, max_size=3),
    max_leaves=8,
)


@given(VALUES, VALUES)
def test_patch_turns_old_into_new_and_changes_neither(old, new):
    before = copy.deepcopy([old, new])
    assert apply_json_patch(old, json_patch_between(old, new)) == new
    assert [old, new] == before


def test_patch_names_only_what_changed():
    assert list(json_patch_between({"a": [1], "b/c": "x", "d": 0}, {"a": [1, 2], "b/c": "y", "d": 0})) == [
        {"op": "add", "path": "/a/1", "value": 2},
        {"op": "replace", "path": "/b~1c", "value": "y"},
    ]
