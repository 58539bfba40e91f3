import warnings

import pytest

from langchain_compat_core._api.beta_decorator import LangChainBetaWarning, beta
from langchain_compat_core._api.deprecation import (
    LangChainDeprecationWarning,
    deprecated,
    rename_parameter,
    suppress_langchain_deprecation_warning,
)


def test_a_deprecated_function_warns_its_caller_once():
    old = deprecated("0.1", name="old", removal="1.0", alternative="new")(lambda: 1)
    with pytest.warns(LangChainDeprecationWarning, match="`old` was deprecated .* Use new instead") as caught:
        assert old() + old() == 2
    assert [warning.filename for warning in caught] == [__file__]


def test_classes_and_properties_can_be_marked():
    @beta()
    class Trial:
        @deprecated("0.1")
        @property
        def size(self):
            return 3

    with pytest.warns(LangChainBetaWarning, match="The class"):
        trial = Trial()
    with warnings.catch_warnings(), suppress_langchain_deprecation_warning():
        warnings.simplefilter("error")
        assert trial.size == 3


def test_a_renamed_parameter_keeps_its_old_name():
    double = rename_parameter(since="0.1", removal="1.0", old="n", new="count")(lambda count: count * 2)
    with pytest.warns(LangChainDeprecationWarning, match="`count`"):
        assert double(n=2) == 4
