import copy

from langchain_compat_core.callbacks.manager import CallbackManager


def labels(scope):
    return scope.tags, scope.inheritable_tags, scope.metadata, scope.inheritable_metadata


def test_labels_that_were_never_given_can_be_edited_in_place():
    manager = CallbackManager([])
    manager.tags.append("own")
    manager.inheritable_tags.append("shared")
    manager.inheritable_metadata["user"] = 1
    run = manager.on_chain_start(None, {})
    assert labels(run) == (["own"], ["shared"], {}, {"user": 1})
    assert labels(run.get_child("step")) == (["shared", "step"], ["shared"], {"user": 1}, {"user": 1})
    assert labels(CallbackManager([])) == ([], [], {}, {})


def test_a_change_to_a_copy_or_a_child_stays_there():
    manager = CallbackManager([], tags=["a"], inheritable_tags=["a"])
    run = manager.on_chain_start(None, {})
    for other in (manager.copy(), copy.copy(manager), run.get_child()):
        other.add_tags(["b"])
        other.add_metadata({"user": 1})
    assert labels(manager) == labels(run) == (["a"], ["a"], {}, {})
