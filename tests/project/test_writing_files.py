"""Writing over a file loses nothing: not its old content, its mode, or the link to it."""

import json
import os

import pytest

from freeciv_tms import Error
from freeciv_tms.engine import KnowledgeBase
from tests.disks import full_disk


def test_a_file_keeps_its_mode_and_a_link_stays_a_link(tmp_path):
    private, link = tmp_path / "private.json", tmp_path / "link.json"
    private.touch(0o600)
    link.symlink_to(private)
    KnowledgeBase().save(link)
    assert link.is_symlink()
    assert private.stat().st_mode & 0o777 == 0o600
    assert "format" in json.loads(private.read_text())


def test_a_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        KnowledgeBase().save(pipe)
        assert "format" in json.load(reader)
    assert pipe.is_fifo()


def test_a_name_may_be_as_long_as_the_system_allows(tmp_path):
    KnowledgeBase().save(path := tmp_path / ("n" * 255))
    assert list(tmp_path.iterdir()) == [path]


def test_a_full_disk_leaves_the_old_file_and_no_other(tmp_path):
    (old := tmp_path / "beliefs.json").write_text("old")
    with pytest.raises(Error, match="cannot be written: File too large"), full_disk(10):
        KnowledgeBase().save(old)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
