import pytest

from vuma.config.root import load_config
from vuma.errors import InputError


@pytest.mark.parametrize("limits", [[10, 1], [1, 10**9], [1, 2.5], [1]])
def test_a_wrong_range_is_refused_by_name(limits):
    with pytest.raises(InputError, match=r"number_rules\.mine.*range"):
        load_config({"number_rules": {"mine": {"file": __file__, "range": limits}}})
