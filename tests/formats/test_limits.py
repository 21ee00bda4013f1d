import pytest

from tests.formats.oversized import OVERSIZED


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_file_past_a_limit_is_refused_with_the_cause(tmp_path, name):
    content, read, cause = OVERSIZED[name]
    (tmp_path / name).write_bytes(content())
    with pytest.raises(ValueError, match=cause):
        read(tmp_path / name)
