import pytest

from tests.gui.conftest import PATIENCE


@pytest.fixture
def settle(qtbot, window):
    """Waits until the inspector has done all that it was asked, and returns it."""

    def settle():
        state = window.workspace.state
        qtbot.waitUntil(
            lambda: not state.opening.busy and not state.scoring.busy and state.is_settled and bool(state.scene),
            timeout=PATIENCE,
        )
        return window.workspace

    return settle
