"""The order in which nodes fail must not leave a run waiting for ever."""

import threading
from unittest.mock import Mock

import pytest

from synthgen.errors import SynthgenError
from synthgen.farm.crew import Crew, NodeLost


def test_a_run_ends_when_one_node_refuses_and_then_the_only_other_is_found_dead():
    refused = threading.Event()

    def found_dead():
        refused.wait(10)
        threading.Event().wait(0.2)
        raise NodeLost("it died before the run")

    unfit = Mock(open=Mock(side_effect=SynthgenError("another Blender")), close=refused.set)
    looks = iter([[unfit, Mock(open=found_dead)], *[[]] * 10])
    with pytest.raises(SynthgenError, match="another Blender"):
        Crew(Mock(), [0], Mock()).render(looks.__next__)
