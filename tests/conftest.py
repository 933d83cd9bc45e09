import pytest
from workspaces import Workspace


@pytest.fixture
def space(tmp_path, monkeypatch):
    """An empty workspace, as the current folder. Its path has a space in it."""
    workspace = Workspace(tmp_path / "my contest")
    monkeypatch.chdir(workspace.root)
    return workspace
